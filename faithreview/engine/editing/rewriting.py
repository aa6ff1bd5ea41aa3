"""The process that changes the file, and reads it again to prove that every fix is in it."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from lxml import etree

from faithreview.engine.editing import units
from faithreview.engine.editing.changes import Changes
from faithreview.engine.editing.placing import place
from faithreview.engine.files.documents import archive, child, docx, layout, markdown
from faithreview.engine.files.documents.blocks import Block
from faithreview.engine.files.limits import SOURCE_LENGTH
from faithreview.engine.text.canonical import canonical


def rewrite(path: Path, fixed: str, author: str | None = None, date: str = "") -> None:
    """Change the file in place. Without an `author`, the changes are not tracked."""
    with archive.opened(path, "DOCX") as parts:
        blocks = docx.blocks_of(parts)
        if layout.document(blocks, SOURCE_LENGTH).text == canonical(fixed):
            return
        # The reader drops namespaces, so the changes go into a second parse of the same parts.
        # That reader has refused any entity from outside, and lxml loads none either.
        parser = etree.XMLParser(huge_tree=True)
        with ZipFile(path) as members:
            trees = {name: etree.fromstring(members.read(name), parser) for name in parts.parsed}
    elements = {
        read: written
        for name, tree in trees.items()
        for read, written in zip(parts.parsed[name].iter(), tree.iter("*"), strict=True)
    }
    pairs = units.paired(_units(blocks), units.split(canonical(fixed)))
    if all(before and after and before.text == after.text for before, after in pairs):
        return
    untouched = {name: _serialized(tree) for name, tree in trees.items()}
    changes = Changes(elements, markdown.tidy(author or ""), date)
    place(pairs, changes)
    changes.finish(keep_tracked=author is not None)
    written = {name: _serialized(tree) for name, tree in trees.items()}
    _replace_members(path, {name: xml for name, xml in written.items() if xml != untouched[name]})
    with archive.opened(path, "DOCX") as parts:
        units.check(pairs, _units(docx.blocks_of(parts)))


def _units(blocks: list[Block]) -> list[units.Unit]:
    return list(units.of_blocks(layout.laid_out(blocks, SOURCE_LENGTH)))


def _serialized(root: etree._Element) -> bytes:
    tree = root.getroottree()
    return etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)


def _replace_members(path: Path, replaced: dict[str, bytes]) -> None:
    draft = path.with_suffix(".draft")
    with archive.refusing_damage("DOCX"), ZipFile(path) as old, ZipFile(draft, "w") as new:
        for member in old.infolist():
            if member.filename in replaced:
                new.writestr(member, replaced[member.filename])
            else:
                with old.open(member) as source, new.open(member, "w") as copy:
                    shutil.copyfileobj(source, copy)
    draft.replace(path)


def _job() -> dict[str, Any]:
    file, request = map(Path, sys.argv[1:])
    rewrite(file, **json.loads(request.read_bytes()))
    return {}


if __name__ == "__main__":
    child.serve(_job)

"""Reads one file or several, whatever their formats."""

from collections.abc import Sequence
from pathlib import Path

from faithreview.engine.errors import InputError
from faithreview.engine.files import decoding
from faithreview.engine.files.documents import isolation, limits
from faithreview.engine.files.documents.formats import Format, format_of
from faithreview.engine.files.limits import SOURCE_LENGTH
from faithreview.engine.text.documents import Document


def read_document(path: Path, name: str = "", *, limit: int = SOURCE_LENGTH) -> Document:
    """Read the file at `path`, which its owner calls `name`, as at most `limit` characters.

    An InputError gives the cause of a refusal, and leaves it to the caller to name the file.
    """
    form = format_of(path, name)
    limits.check_file_size(path.stat().st_size)
    if form is Format.TEXT:
        document = Document.of(decoding.read_text(path, limit))
    else:
        document = isolation.parse(form, path, limit)
    if not document.text:
        raise InputError("The file has no text.")
    return document


def read_documents(files: Sequence[tuple[Path, str]], *, limit: int = SOURCE_LENGTH) -> Document:
    """Read (path, name) pairs as one source, with a part for each file if there are several."""
    if not files:
        raise InputError("No file was given.")
    read: list[tuple[str, Document]] = []
    whole = Document("")
    for path, given_name in files:
        name = given_name or path.name
        try:
            read.append((name, read_document(path, name, limit=limit)))
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        whole = Document.combined(read)
        if len(whole.text) > limit:
            raise InputError(
                f"{name}: Together the files are longer than the limit of {limit:,} characters."
            )
    return whole

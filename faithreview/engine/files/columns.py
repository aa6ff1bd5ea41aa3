"""Works out which of a file's columns holds what."""

import re
from collections.abc import Mapping
from functools import lru_cache

from faithreview.engine.errors import InputError

#: Each field, and the other names that it goes by. Case, spaces and punctuation do not count.
ALIASES = {
    "id": ("case_id", "summary_id"),
    "source": ("source_text", "document", "doc", "article", "context"),
    "summary": ("summary_text", "output", "generation", "summ", "claim"),
    "reference": ("reference_text", "reference_summary"),
    "system": (),
    "title": (),
    "label": (),
    "sentences": (),
}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


_FIELD_OF = {_plain(name): field for field, names in ALIASES.items() for name in (field, *names)}


def count_known(names: list[str]) -> int:
    return len({_FIELD_OF[plain] for plain in map(_plain, names) if plain in _FIELD_OF})


@lru_cache(maxsize=64)
def match(names: tuple[str, ...]) -> Mapping[str, str]:
    """Map each field to its column. A field's own name wins over its aliases."""
    found = {}
    for field in ALIASES:
        fitting = [name for name in names if _FIELD_OF.get(_plain(name)) == field]
        best = [name for name in fitting if _plain(name) == field] or fitting
        if len(best) > 1:
            raise InputError(
                f"the columns {_listed(best)} could each be the {field}; "
                f"give the name “{field}” to the right one alone"
            )
        if best:
            found[field] = best[0]
    if "summary" not in found:
        raise InputError(f"there is no “summary” among {_listed(list(names))}")
    if "source" not in found and "reference" not in found:
        raise InputError(f"there is no “source” or “reference” among {_listed(list(names))}")
    return found


def _listed(names: list[str]) -> str:
    shown = ", ".join(f"“{name[:40]}”" for name in names[:12])
    return f"{shown} and others" if len(names) > 12 else shown or "its columns"

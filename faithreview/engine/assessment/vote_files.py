"""Reads votes from a campaign's exports, and from rows whose sentences have `votes`."""

import json
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path

from faithreview.engine.assessment.votes import Votes
from faithreview.engine.checker.findings import Verdict
from faithreview.engine.errors import InputError
from faithreview.engine.files import cells
from faithreview.engine.files.reader import read_records
from faithreview.engine.files.rows import BadRow

Values = Mapping[str, object]
#: By summary and sentence.
Tally = dict[tuple[Hashable, Hashable], Votes]


def read_votes(path: Path) -> list[Votes]:
    """Any bad row is an InputError, since figures from part of a file would mislead."""
    tally: Tally = {}
    has_votes = False
    for at, record in enumerate(read_records(path)):
        if isinstance(record, BadRow):
            raise InputError(str(record))
        # Of two names that differ only in case, the first counts.
        values = {
            name.strip().lower(): value for name, value in reversed(list(record.values.items()))
        }
        try:
            has_votes |= _count(values, at, tally)
        except InputError as error:
            raise InputError(f"{record.place}: {error}.") from error
    if not has_votes:
        raise InputError(
            "No row has votes. Give a campaign's judgments or final labels, or rows whose "
            '"sentences" each have "votes" such as {"ann": 1, "bob": 0}.'
        )
    return list(tally.values())


def _count(values: Values, at: int, tally: Tally) -> bool:
    summary = cells.name("summary's key", values.get("summary_key") or values.get("summary_id"))
    if "annotator" in values and "judgment" in values:
        _count_judgment(values, summary, tally)
        return True
    # A row with several sentences is a summary of its own, whatever its id.
    group = summary if summary and "votes" in values else at
    found = [_votes(each, group) for each in _sentences(values)]
    tally.update({(at, n): votes for n, votes in enumerate(found)})
    return bool(found)


def _count_judgment(values: Values, summary: str, tally: Tally) -> None:
    if values.get("status", "counted") != "counted":
        return
    sentence = cells.name("position", values.get("position"))
    person = cells.name("annotator", values["annotator"])
    if not (summary and sentence and person):
        raise InputError("a judgment needs a summary_key, a position and an annotator")
    votes = tally.setdefault((summary, sentence), Votes(summary))
    if person in votes.verdicts:
        raise InputError(f"{person} has judged this sentence in an earlier row too")
    if verdict := _verdict(values["judgment"]):
        votes.verdicts[person] = verdict
        if error_type := cells.name("error type", values.get("error_type")):
            votes.error_types[person] = error_type


def _sentences(values: Values) -> Iterator[Values]:
    sentences = (
        [values] if "votes" in values else cells.sequence("sentences", values.get("sentences"))
    )
    return (each for each in sentences if isinstance(each, dict) and "votes" in each)


def _votes(sentence: Values, summary: Hashable) -> Votes:
    given, types = _structure(sentence["votes"]), _structure(sentence.get("error_types"))
    if not isinstance(given, dict | list):
        raise InputError('the votes are not like {"ann": 1, "bob": 0} or [1, 0]')
    by_name = given if isinstance(given, dict) else dict(enumerate(given))
    verdicts = {str(name): verdict for name, vote in by_name.items() if (verdict := _verdict(vote))}
    # A plain list of error types does not say whose they are.
    named_types = types if isinstance(types, dict) else {}
    return Votes(
        summary,
        verdicts,
        {name: str(kind) for name, kind in named_types.items() if kind and name in verdicts},
        is_named=isinstance(given, dict) or not given,
    )


def _structure(cell: object) -> object:
    """A table holds it as JSON."""
    if not isinstance(cell, str):
        return {} if cell is None else cell
    try:
        return json.loads(cell or "{}")
    except (ValueError, RecursionError):
        return cell


def _verdict(vote: object) -> str:
    label = None if vote == "no_claim" else cells.label(vote)
    return "" if label is None else Verdict.BACKED if label else Verdict.NOT_BACKED

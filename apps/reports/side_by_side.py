"""A summary as it came in, to be shown beside another of the same source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from apps.corpus.models import Revision, Summary
from apps.review.lines import Line, lines_of, overlaps
from apps.scoring import comparisons
from apps.scoring.comparisons import Search

Suggestion = Mapping[str, Any]

# From here up, a point is graded as a main one.
_IMPORTANT = 0.5
_POINTS_SHOWN = 3


@dataclass(frozen=True)
class Column:
    summary: Summary

    @cached_property
    def revision(self) -> Revision:
        return self.summary.revisions.get(number=1)

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.summary.project, self.revision.placements.all())

    @cached_property
    def search(self) -> Search:
        """Someone is looking, so the search for what it leaves out is started if need be."""
        return comparisons.request(self.revision, self.revision.against)

    def left_out_beside(self, other: "Column") -> list[tuple[Suggestion, bool]]:
        """The top points that it leaves out, each with whether the other summary has it."""
        own, theirs = self.search.comparison, other.search.comparison
        points = own.suggestions if own else []
        lost = dropped(theirs.suggestions, points) if theirs else []
        return [(p, p in lost) for at, p in enumerate(points) if at < _POINTS_SHOWN or p in lost]


def dropped(earlier: Sequence[Suggestion], later: Sequence[Suggestion]) -> list[Suggestion]:
    """Only the best points are searched for, so one below all of `earlier` may be left out too."""
    least = max(_IMPORTANT, min((each["importance"] for each in earlier), default=0))
    places = [(each["passage"]["start"], each["passage"]["end"]) for each in earlier]
    return [e for e in later if e["importance"] >= least and not overlaps(e["passage"], places)]

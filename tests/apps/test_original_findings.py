"""The counts from which the charts are drawn."""

from importlib import import_module
from itertools import permutations

import pytest
from django.apps import apps

from apps.corpus.models import Summary
from faithreview.engine.checker.findings import ErrorType
from tests.support import texts


def stored():
    return list(Summary.objects.order_by("pk").values_list("original_checked", "original_findings"))


@pytest.fixture
def history(editor, checked, work):
    fixed, overruled, missed, _untouched = (
        checked(source=f"{texts.SOURCE} Page {number}.") for number in range(4)
    )
    editor.post("fix", fixed, 2, text="The operator sold 620 tickets.")
    editor.judge(overruled, 2, "backed")
    editor.post("fix", missed, 1, text=f"{texts.INVENTED} Really.")
    editor.judge(missed, 3, "not_backed")
    work()
    editor.paste(summary="This one waits.")


def test_fixes_change_nothing_but_the_ruling(history):
    assert stored() == [
        (3, "extra:1 flagged:1 upheld:1"),
        (3, "disagree:1 extra:1 flagged:1 overruled:1"),
        (3, "disagree:1 extra:1 flagged:1 missed:1"),
        (3, "extra:1 flagged:1"),
        (0, ""),
    ]


def test_the_migration_counts_as_the_site_does(history):
    live = stored()
    Summary.objects.update(original_checked=0, original_findings="")

    import_module("apps.corpus.migrations.0012_original_findings").count_findings(apps, None)

    assert stored() == live


def test_no_name_is_the_end_of_another_which_a_filter_would_also_match():
    names = [*ErrorType, "flagged", "upheld", "overruled", "missed", "disagree"]

    assert [(one, other) for one, other in permutations(names, 2) if one.endswith(other)] == []

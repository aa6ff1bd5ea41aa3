import re
from urllib.parse import parse_qsl

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.core import paging
from apps.corpus.models import Summary
from tests.support import texts
from tests.support.texts import jsonl, row


@pytest.fixture
def three(editor, colleague, work):
    editor.upload(
        jsonl(
            row(title="Ferry", system="alpha"),
            row(title="Émeute", system="beta", summary=f"{texts.INVENTED} {texts.ALSO_INVENTED}"),
            row(title="Dogs", system="beta", summary=texts.ALSO_BACKED, id="100%"),
        )
    )
    work()
    colleague.judge(Summary.objects.get(title="Ferry"), 2, "backed")
    editor.judge(Summary.objects.get(title="Émeute"), 1, "not_backed", error_type="figure")


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ({}, ["Émeute", "Ferry", "Dogs"]),
        ({"sort": "newest"}, ["Dogs", "Émeute", "Ferry"]),
        ({"sort": "nonsense", "page": "nonsense"}, ["Émeute", "Ferry", "Dogs"]),
        ({"q": "PENGUINS"}, ["Émeute"]),
        ({"q": "émeute"}, ["Émeute"]),
        ({"q": "100%"}, ["Dogs"]),
        ({"q": "é(\0"}, []),
        ({"state": "ready"}, ["Ferry", "Dogs"]),
        ({"system": "beta", "state": "ready"}, ["Dogs"]),
        ({"error_type": "extra"}, ["Émeute", "Ferry"]),
        ({"error_type": "figure"}, ["Émeute"]),
        ({"people": "disagree"}, ["Ferry"]),
        ({"people": "upheld"}, ["Émeute"]),
        ({"state": "nonsense"}, []),
        ({"batch": "\0"}, []),
    ],
)
def test_the_list_is_searched_filtered_and_sorted_by_its_address(editor, three, query, titles):
    assert editor.listed(**query) == titles


def test_the_list_is_filtered_by_reviewer_and_by_batch(editor, colleague, three):
    pasted = editor.paste(title="Pasted one")

    assert editor.listed(reviewer=colleague.user.key) == ["Ferry"]
    assert editor.listed(batch=pasted.batch.key) == ["Pasted one"]


@pytest.mark.parametrize("sort", ["risk", "oldest", "newest", "title"])
def test_paging_forwards_and_back_shows_every_summary_once(editor, work, sort):
    wordings = [texts.BACKED, texts.INVENTED, texts.SUMMARY]
    editor.upload(
        jsonl(*(row(id=n, title=f"T{n % 7}", summary=wordings[n % 3]) for n in range(120)))
    )
    work()

    def page(cursor):
        return editor.get("summaries", sort=sort, page=cursor).context["page"]

    pages = [page("")]
    while pages[-1].next:
        pages.append(page(pages[-1].next))

    assert sorted(int(s.external_id) for each in pages for s in each.rows) == list(range(120))
    assert [page(each.previous) for each in pages[1:]] == pages[:-1]


def test_the_list_takes_a_fixed_number_of_queries_and_loads_no_text(editor, three, work):
    with CaptureQueriesContext(connection) as few:
        editor.get("summaries")
    count = len(few)
    editor.upload(jsonl(*(row(id=n, system=f"s{n}") for n in range(60))))
    work()

    with CaptureQueriesContext(connection) as many:
        editor.get("summaries")

    assert len(many) == count
    assert not [query for query in many if re.search(r'corpus_\w+"\."text"', query["sql"])]


def test_each_chart_counts_original_sentences_and_leads_to_its_list(editor, three, work):
    editor.post("fix", Summary.objects.get(title="Émeute"), 2, text=texts.BACKED)
    work()

    charts = editor.get("charts").context["charts"]

    def bars(name):
        return [(bar.label, bar.count, bar.out_of) for bar in getattr(charts, name)]

    assert bars("error_types") == [("not in source", 3, 3)]
    assert bars("systems") == [("beta", 2, 3), ("alpha", 1, 3)]
    assert bars("rulings") == [("Upheld", 2, 3), ("Overruled", 1, 3)]
    name, value = charts.rulings[1].query.split("=")
    assert editor.listed(**{name: value}) == ["Ferry"]


@pytest.mark.parametrize("chart", ["error_types", "systems", "rulings"])
def test_a_bar_says_in_how_many_summaries_its_sentences_are_and_lists_just_those(
    editor, three, work, chart
):
    editor.judge(Summary.objects.get(title="Émeute"), 2, "not_backed")
    editor.post("fix", Summary.objects.get(title="Dogs"), 1, text=texts.INVENTED)
    work()
    editor.judge(Summary.objects.get(title="Dogs"), 2, "not_backed")

    page = editor.get("charts")

    bar = getattr(page.context["charts"], chart)[0]
    assert bar.count > bar.summaries == len(editor.listed(**dict(parse_qsl(bar.query))))
    assert "in <a " in page.text


def test_an_empty_project_shows_what_to_do_first(editor):
    assert "Bring your first summaries" in editor.get("project").text


def test_a_long_lists_count_is_remembered_until_summaries_are_added(editor, monkeypatch):
    monkeypatch.setattr(paging, "_ALWAYS_FRESH", 1)
    first, *_ = (editor.paste(summary=f"{name} bark.") for name in ("Seals", "Foxes", "Deer"))

    def count():
        return editor.get("summaries").context["count"]

    assert count() == 3
    first.delete()
    assert count() == 3
    editor.paste()
    editor.paste(summary="Dogs bark.")
    assert count() == 4

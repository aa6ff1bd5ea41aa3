import pytest

from apps.accounts.access import admit_operator
from apps.accounts.models import Project
from apps.corpus.filters import SummaryFilter
from tests.support import texts

SUMMARY = "Rosa’s café opens in May, beside the new library."
SOURCE = (
    "Die Straße führt nach Łódź. L'école coûte 3,50 € ou $4. 工厂周一停产。 "
    "Ёлка стоит. हिन्दी किताब। הַשָּׁלוֹם. A ﬁne co\u00adoperative. 🚲"
)


@pytest.fixture
def found(editor):
    editor.upload(
        texts.jsonl(
            texts.row(id="row-12", title="Harbour news", summary=SUMMARY, source=SOURCE),
            texts.row(id="row-7", title="Other"),
        )
    )
    return lambda query: editor.listed(q=query)


def test_words_are_found_however_they_are_typed(found, work):
    work()
    queries = [
        *("Rosa's", "Rosa’s", "ROSAʼS", "rosa", "library May", "cafe", "CAFÉ", "libr", "row-12"),
        *(
            "strasse fuhrt",
            "lodz",
            "école",
            "l’ecole",
            "3,50",
            "€",
            "$4",
            "周一",
            "停产",
            "产",
            "елка",
        ),
        *("किताब", "השלום", "fine cooperative", "🚲 lodz", '"library" (may*)', "news Rosa"),
    ]

    assert [each for each in queries if found(each) != ["Harbour news"]] == []


def test_what_is_not_there_is_not_found(found, work):
    work()
    queries = [
        "library June",
        "row-13",
        "周产",
        "कितब",
        "%",
        "_",
        "'",
        "\\",
        "a:* | !b",
        "NEAR(x y)",
        "x" * 200,
    ]

    assert [each for each in queries if found(each)] == []


def test_the_end_of_a_very_long_source_is_found(editor):
    editor.paste(
        title="Long", source=" ".join(f"word{n}." for n in range(150_000)) + " Zebras win."
    )

    assert editor.listed(q="zebras win") == editor.listed(q="word0") == ["Long"]


def test_search_follows_fixes_comments_titles_and_sources(checked, editor, work):
    summary = checked(title="Ferry")
    editor.post("fix", summary, 2, text="Geese flew south.")
    editor.post("start-thread", summary, text="Ask Øystein")
    editor.paste(title="Boats")
    editor.post("replace-source", summary, source="Walruses swim.")

    assert [editor.listed(q=each) for each in ("geese", "oystein", "boats", "walruses")] == [
        ["Boats"]
    ] * 4
    assert editor.listed(q="volcano") == editor.listed(q="tolls") == []


def test_another_project_is_not_searched(summary):
    other = admit_operator(Project.objects.create(name="Other"))

    assert not SummaryFilter(other, {"q": "ferry"}).summaries().exists()

from datetime import timedelta

import pytest
from django.utils import timezone

from apps.review.models import Presence
from tests.support import texts


@pytest.fixture(autouse=True)
def summaries(checked):
    return {
        title: checked(title=title, summary=text)
        for title, text in {
            "clean": texts.BACKED,
            "one flag": texts.SUMMARY,
            "two flags": f"{texts.INVENTED} {texts.ALSO_INVENTED}",
        }.items()
    }


def open_next(editor, **query):
    page = editor.client.get(editor.get("queue", **query).url)
    return page.context["summary"].title, page.context["position"].at, page.context["position"].of


def test_the_riskiest_comes_first_and_the_total_holds_still(editor, summaries):
    assert open_next(editor) == ("two flags", 1, 3)
    editor.post("hold", summaries["two flags"], note="Later")
    assert open_next(editor, at=1, of=3) == ("one flag", 2, 3)
    editor.judge(summaries["one flag"], 2, "backed")
    editor.sign_off(summaries["one flag"])
    assert open_next(editor, at=2, of=3) == ("clean", 3, 3)


def test_the_total_grows_with_new_summaries_and_counts_colleagues_work(
    editor, colleague, summaries, checked
):
    editor.post("hold", summaries["two flags"], note="Later")
    colleague.sign_off(summaries["clean"])
    assert open_next(editor, at=1, of=3) == ("one flag", 3, 3)

    checked(title="new", summary=texts.ALSO_BACKED)

    assert open_next(editor, at=2, of=3) == ("one flag", 3, 4)


def test_the_queue_can_be_narrowed_and_stays_so(editor):
    assert open_next(editor, state="flagged") == ("two flags", 1, 2)

    page = editor.client.get(editor.get("queue", q="clean").url).text

    assert "/queue/?at=1&amp;of=1&amp;q=clean" in page


def test_two_editors_get_different_summaries_until_one_goes_away(editor, colleague):
    assert open_next(editor)[0] == "two flags"
    assert open_next(colleague)[0] == "one flag"
    assert "Nothing is free at present" in colleague.get("queue", q="two flags").text

    Presence.objects.update(seen_at=timezone.now() - timedelta(minutes=2))

    assert open_next(colleague)[0] == "two flags"


def test_editors_who_open_the_same_summary_both_see_it(editor, colleague, summaries):
    summary = summaries["clean"]
    editor.get("review", summary)
    assert editor.get("poll", summary, stamp=summary.version).status_code == 204

    assert "editor@example.com also has" in colleague.get("review", summary).text
    assert (
        "colleague@example.com also has" in editor.get("poll", summary, stamp=summary.version).text
    )


def test_an_open_page_writes_only_now_and_then(editor, summaries):
    def is_noted(summary, seconds_since):
        Presence.objects.update(seen_at=(then := timezone.now() - timedelta(seconds=seconds_since)))
        editor.get("poll", summary, stamp=summary.version)
        return Presence.objects.get(summary=summary).seen_at > then

    editor.get("review", summaries["clean"])

    assert not is_noted(summaries["clean"], seconds_since=5)
    assert is_noted(summaries["clean"], seconds_since=20)
    assert is_noted(summaries["one flag"], seconds_since=5)


def test_an_empty_queue_says_what_is_held_pending_or_failed(editor, summaries, checked, checker):
    for summary in summaries.values():
        editor.post("hold", summary, note="Later")
    checker.before_check = lambda _: 1 / 0
    checked(summary="This one fails.")
    editor.paste(summary="This one waits.")

    page = editor.get("queue").text

    assert "3 summaries are held" in page
    assert "1 summary could not be checked" in page
    assert "1 summary is not checked yet" in page


def test_unchecked_summaries_are_queued_only_when_the_filter_asks_for_them(editor):
    summary = editor.paste(summary=texts.INVENTED)

    assert open_next(editor) == ("two flags", 1, 3)
    assert editor.get("queue", state="pending").url.startswith(summary.get_absolute_url())

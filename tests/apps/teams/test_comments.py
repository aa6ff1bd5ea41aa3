import pytest

from apps.accounts.models import Role
from apps.comments.models import Comment, Thread
from tests.support import campaigns, texts


def say(person, summary, text, **fields):
    assert person.post("start-thread", summary, text=text, **fields).status_code == 200
    return Thread.objects.last()


def words_in(person, summary):
    threads = person.call("GET", "threads", summary).json()["results"]
    return [
        [(each["author"].partition("@")[0], each["text"]) for each in t["comments"]]
        for t in threads
    ]


def test_a_reply_joins_the_thread_and_overwrites_nothing(summary, editor, colleague):
    editor.judge(summary, 2, "not_backed", note="My note")
    thread = say(editor, summary, "Is this from the wire?", serial=2)

    colleague.post("reply", thread, text="No.")

    assert words_in(editor, summary) == [
        [("editor", "Is this from the wire?"), ("colleague", "No.")]
    ]
    assert editor.export()[1]["note"] == "My note"
    assert editor.inbox() == ["colleague@example.com replied to a thread that you are in"]


def test_a_comment_leaves_a_sign_off_and_the_judgments_as_they_are(summary, editor, colleague):
    editor.judge(summary, 2, "backed")
    editor.sign_off(summary)
    before = editor.export()

    colleague.post("resolve-thread", say(colleague, summary, "Are you sure?", serial=2))

    summary.refresh_from_db()
    assert (summary.state, editor.export()) == ("signed_off", before)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("@colleague, look", "@colleague@example.com, look"),
        ("Ask (@Colleague).", "Ask (@colleague@example.com)."),
        ("It is @colleague's", "It is @colleague@example.com's"),
        ("@colleague@example.com.", "@colleague@example.com."),
    ],
)
def test_a_mention_reaches_its_person(summary, editor, colleague, typed, stored):
    thread = say(editor, summary, typed)

    assert (thread.comments.get().text, colleague.inbox()) == (
        stored,
        ["editor@example.com mentioned you"],
    )
    opened = colleague.get("open-notification", colleague.user.notifications.get())
    assert opened.url == f"{summary.get_absolute_url()}#thread-{thread.key}"
    assert colleague.call_site("GET", "inbox").json()["results"][0]["is_read"]


@pytest.mark.parametrize(
    "typed", ["Mail colleague@example.com", "@acme posted it", "@outsider", "@editor"]
)
def test_what_names_no_colleague_notifies_nobody(summary, editor, colleague, person, typed):
    outsider = person("outsider")

    say(editor, summary, typed)

    assert editor.inbox() + colleague.inbox() + outsider.inbox() == []


def test_a_mention_that_cannot_arrive_is_refused(summary, editor, colleague, person):
    person("ann", Role.ANNOTATOR)
    twin = person("twin", Role.VIEWER).user
    twin.email = "colleague@example.org"
    twin.save()

    assert "cannot read comments" in editor.post("start-thread", summary, text="@ann?").text
    assert "more than one person" in editor.post("start-thread", summary, text="@colleague?").text
    assert not Comment.objects.exists()


def test_a_comment_stays_text(summary, editor):
    say(editor, summary, "<script>alert(1)</script> @<b>")

    assert "&lt;script&gt;alert(1)&lt;/script&gt; @&lt;b&gt;" in editor.get("threads", summary).text


def test_sending_twice_says_it_once(summary, editor):
    for _ in range(2):
        thread = say(editor, summary, "Hello")
    for _ in range(2):
        editor.post("reply", thread, text="Anyone?")

    assert words_in(editor, summary) == [[("editor", "Hello"), ("editor", "Anyone?")]]


def test_a_reply_reopens_a_resolved_thread(summary, editor, colleague):
    thread = say(editor, summary, "Why?")
    resolved = colleague.call("PUT", "thread", thread, body={"resolved": True}).json()

    replied = editor.call("POST", "replies", thread, body={"text": "Not yet."}).json()

    assert (resolved["resolved_by"], replied["resolved_by"]) == ("colleague@example.com", None)


def test_a_thread_outlives_the_fix_of_its_sentence(summary, editor):
    say(editor, summary, "Invented?", serial=2)

    editor.post("fix", summary, 2, text=texts.TICKETS)

    page = editor.get("threads", summary).text
    assert "an earlier wording" in page
    assert texts.INVENTED in page


def test_only_its_author_or_an_owner_deletes_a_comment(summary, editor, colleague, owner):
    thread = say(editor, summary, "Zebras, @colleague")
    colleague.post("reply", thread, text="Which?")
    first, second = thread.comments.all()

    assert colleague.post("delete-comment", first).status_code == 422
    editor.post("delete-comment", first)
    assert words_in(editor, summary) == [[("editor", None), ("colleague", "Which?")]]
    assert (colleague.inbox(), editor.listed(q="zebras")) == ([], [])

    owner.post("delete-comment", second)
    assert not Thread.objects.exists()


def test_a_mention_waits_until_its_summary_has_been_judged_blind(
    summary, owner, editor, colleague, mail_server, work
):
    campaign = campaigns.start(owner, [colleague], reviews_per_summary=1)
    say(editor, summary, "@colleague the volcano is invented")
    work()

    assert (colleague.inbox(), colleague.listed(q="invented"), mail_server.messages) == ([], [], [])
    assert colleague.get("threads", summary).status_code == 403

    campaigns.work_through(colleague, campaign)
    assert colleague.inbox() == ["editor@example.com mentioned you"]


def test_reading_a_comment_in_the_inbox_counts_as_seeing_the_summary(
    summary, owner, editor, colleague
):
    say(editor, summary, "@colleague the volcano is invented")
    colleague.inbox()

    assert campaigns.take(colleague, campaigns.start(owner, [colleague])) is None


def test_the_inbox_forgets_a_project_that_one_has_left(summary, owner, editor, colleague):
    say(editor, summary, "@colleague look")

    owner.call("DELETE", "member", colleague.user.memberships.get())

    assert colleague.inbox() == []

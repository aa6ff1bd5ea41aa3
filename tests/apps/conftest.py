import json
import uuid
from dataclasses import dataclass
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.accounts import invitations, tokens
from apps.accounts.access import admit
from apps.accounts.models import Project, Role, User
from apps.comments import threads
from apps.corpus.access import summary_for
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import Summary
from apps.exchange import exports
from apps.exchange.models import Import
from apps.exchange.specs import ExportSpec
from apps.jobs.models import Job, Lane
from apps.jobs.runner import Runner
from apps.learning import improvements
from apps.reports.error_rates import drawing, judging
from apps.review import judgments
from apps.scoring import loading
from tests.support import campaigns, texts
from tests.support.checker import WordChecker
from tests.support.receivers import smtp_server
from tests.support.site import PASSWORD


@pytest.fixture(autouse=True)
def checker(db, monkeypatch):
    fake = WordChecker()

    fake.stand_in(monkeypatch.setattr)
    monkeypatch.setattr(loading, "loaded", {})
    return fake


@pytest.fixture(autouse=True)
def _fresh_rate_limit():
    cache.clear()


@pytest.fixture
def work():
    """Does the waiting jobs, without sitting out the pauses between attempts."""

    def work(*lanes):
        for _ in range(5):
            soon = Job.objects.filter(available_at__lt=timezone.now() + timedelta(hours=1))
            soon.update(available_at=timezone.now())
            for lane in lanes or (Lane.WAITING, Lane.MODEL):
                Runner("test", lane).drain()

    return work


@dataclass
class Person:
    """Someone who is signed in, and uses the site as its pages do."""

    user: User
    client: Client
    project: Project

    def _url(self, route, about, *more):
        return reverse(route, args=[(about or self.project).key, *more])

    def get(self, route, about=None, *more, **query):
        return self.client.get(self._url(route, about, *more), query)

    def post(self, route, about=None, *more, **data):
        return self.client.post(self._url(route, about, *more), data)

    def call(self, method, route, about=None, *more, body=None, **query):
        """Use the API. `about` is a record, or the key of one."""
        key = about if isinstance(about, str) else (about or self.project).key
        url = reverse(f"api-{route}", args=[key, *more], query=query)
        return self.client.generic(method, url, json.dumps(body or {}), "application/json")

    def call_site(self, method, route, body=None):
        """Use a route of the API that names no record."""
        url = reverse(f"api-{route}")
        return self.client.generic(method, url, json.dumps(body or {}), "application/json")

    def inbox(self):
        return [str(each) for each in self.client.get(reverse("inbox")).context["page"].rows]

    def send(self, content, name="rows.jsonl"):
        """Upload a file, and open its preview."""
        file = SimpleUploadedFile(name, content)
        return self.client.post(self._url("add", None), {"file": file}, follow=True)

    def upload(self, content, name="rows.jsonl", **choices):
        upload = self.send(content, name).context["upload"]
        response = self.post("preview", upload, **{"system": ""} | choices)
        return Import.objects.get(key=response.url.split("/")[-2])

    def paste(self, **fields):
        response = self.post("add", **texts.row(**fields))
        return Summary.objects.get(key=response.url.split("/")[-2])

    def judge(self, summary, serial, value, **fields):
        latest = judgments.current(summary.sentences.get(serial=serial))
        fields = {"key": uuid.uuid4(), "replaces": latest.key if latest else ""} | fields
        return self.post("judge", summary, serial, value=value, **fields)

    def decide(self, summary, action, words, against="source", **fields):
        """Decide on the passage that has these words, as left out."""
        summary.refresh_from_db()
        place = texts.place_of(words, getattr(summary.current_revision(), against).text)
        fields = {"seen": summary.revision_number, "against": against} | place | fields
        return self.post("decide-omission", summary, action=action, **fields)

    def add(self, summary, text, **fields):
        summary.refresh_from_db()
        return self.post("add-sentence", summary, text=text, seen=summary.revision_number, **fields)

    def sign_off(self, summary):
        summary.refresh_from_db()
        return self.post("sign-off", summary, seen=summary.revision_number)

    def export(self, **query):
        lines = self.download(format="jsonl", **query).getvalue().splitlines()
        return [json.loads(line) for line in lines]

    def download(self, **query):
        """The filter is in the address, and the rest in the form."""
        return self.client.post(self._url("export", None), query, query_params=query)

    def listed(self, **query):
        return [summary.title for summary in self.get("summaries", **query).context["page"].rows]


@pytest.fixture
def project():
    return Project.objects.create(name="Coast desk")


@pytest.fixture
def person(project):
    def person(name, role=None, **fields):
        user = User(email=f"{name}@example.com", **fields)
        user.set_password(PASSWORD)
        user.save()
        if role:
            project.memberships.create(user=user, role=role)
        client = Client(headers={"Authorization": f"Bearer {tokens.create(user, 'test', by=user)}"})
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return Person(user, client, project)

    return person


@pytest.fixture
def owner(person):
    return person("owner", Role.OWNER)


@pytest.fixture
def editor(person):
    return person("editor", Role.EDITOR)


@pytest.fixture
def colleague(person):
    return person("colleague", Role.EDITOR)


@pytest.fixture
def viewer(person):
    return person("viewer", Role.VIEWER)


@pytest.fixture
def mail_server(settings):
    with smtp_server() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


@pytest.fixture
def checked(editor, work):
    """Pastes a summary and has it checked."""

    def checked(**fields):
        summary = editor.paste(**fields)
        work()
        summary.refresh_from_db()
        return summary

    return checked


@pytest.fixture
def records(project, owner, editor, summary, work):
    """One of everything that an address can name. The personal ones are the editor's."""
    export = exports.start(admit(editor.user, project, Role.EDITOR), ExportSpec(), by=editor.user)
    campaign = campaigns.start(owner, [editor], mode="assisted", reviews_per_summary=1)
    assignment = campaigns.complete(editor, campaigns.take(editor, campaign))
    task = editor.upload(texts.jsonl(texts.row(id="1"), texts.row(summary="")))
    improvement = improvements.start(project, with_adapter=False, by=owner.user)
    work()
    task.refresh_from_db()
    run_metric = task.run.metrics.get()
    summary.current_revision().traces.create(configuration=run_metric.configuration)
    editor.decide(summary, "mark", texts.TICKETS)
    editor.judge(summary, 2, "not_backed", quotes="[[0, 11]]")
    thread = threads.start(summary_for(editor.user, summary.key), None, "Is it so?", by=editor.user)
    threads.reply(thread, "It is.", by=owner.user)
    sample = drawing.draw(drawing.Plan(SummaryFilter(project, {}), 0.05), by=editor.user)
    judging.judge(draw := judging.take_next(sample, editor.user), "backed", by=editor.user)
    return {
        "sample": sample,
        "draw": draw,
        "project": project,
        "summary": summary,
        "upload": editor.send(texts.jsonl(texts.row())).context["upload"],
        "import": task,
        "export": export,
        "run": task.run,
        "run_metric": run_metric,
        "campaign": campaign,
        "improvement": improvement,
        "assignment": assignment,
        "token": editor.user.tokens.get(),
        "invitation": invitations.create(project, Role.EDITOR, by=owner.user)[0],
        "user": editor.user,
        "account": editor.user,
        "member": project.memberships.get(user=editor.user),
        "batch": task.batch,
        "thread": thread,
        "comment": thread.comments.first(),
        "notification": editor.user.notifications.get(kind="reply"),
        "webhook": project.webhooks.create(
            url="http://127.0.0.1:9/", events=[], created_by=owner.user
        ),
        "job row": SimpleNamespace(key=Job.objects.latest("pk").pk),
        "job": SimpleNamespace(key=task.run.job_group),
    }


@pytest.fixture
def summary(checked):
    """Three sentences, of which the second is flagged."""
    return checked()

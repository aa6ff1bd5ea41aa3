"""The comments under a summary. Every change is answered with the whole list."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, members_with
from apps.accounts.models import Role
from apps.comments import mentions, threads
from apps.core.forms import TextField, valid
from apps.corpus.access import summary_for
from apps.corpus.models import Summary
from apps.review.views.replies import action
from faithreview.engine.files.limits import NOTE_LENGTH


class CommentForm(forms.Form):
    text = TextField(label="Comment", max_length=NOTE_LENGTH)
    serial = forms.IntegerField(required=False, min_value=1, max_value=10**9)


@require_safe
def thread_list(request: Request, key: str) -> HttpResponse:
    return _threads(request, summary_for(request.user, key, Role.VIEWER))


@action
def start(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    given = valid(CommentForm(request.POST)).cleaned_data
    sentence = given["serial"] and get_object_or_404(summary.sentences, serial=given["serial"])
    threads.start(summary, sentence, given["text"], by=request.user)
    return _threads(request, summary)


@action
def reply(request: Request, key: str) -> HttpResponse:
    thread = threads.thread_for(request.user, key)
    threads.reply(thread, valid(CommentForm(request.POST)).cleaned_data["text"], by=request.user)
    return _threads(request, thread.summary)


@action
def resolve(request: Request, key: str) -> HttpResponse:
    thread = threads.thread_for(request.user, key)
    threads.set_resolved(thread, "reopen" not in request.POST, by=request.user)
    return _threads(request, thread.summary)


@action
def delete(request: Request, key: str) -> HttpResponse:
    comment = threads.comment_for(request.user, key)
    threads.delete(comment, by=request.user)
    return _threads(request, comment.thread.summary)


def _threads(request: Request, summary: Summary) -> HttpResponse:
    # An edit has "He resigned" checked again as a copy, and the thread stays with its words.
    serials = {each.first_id: each.serial for each in summary.sentences.current().defer("text")}
    shown = [
        {
            "thread": thread,
            "serial": thread.sentence and serials.get(thread.sentence.first_id),
            "comments": [(each, mentions.pieces_of(each.text)) for each in thread.comments.all()],
        }
        for thread in threads.threads_on(summary)
    ]
    people = members_with(summary.project, Role.VIEWER).exclude(pk=request.user.pk)
    context = {"project": summary.project, "threads": shown}
    context["people"] = list(people.values_list("email", flat=True))
    return render(request, "comments/_threads.html", context)

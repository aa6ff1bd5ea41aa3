"""The disagreements, one at a time."""

from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from apps.accounts.access import Request
from apps.campaigns import adjudication
from apps.campaigns.access import campaign_for
from apps.campaigns.adjudication import Place
from apps.campaigns.ballots import Ballot, ballots_of
from apps.campaigns.forms import RulingForm
from apps.campaigns.models import Campaign
from apps.campaigns.views.lead import page
from apps.core.paging import PAGE_SIZE
from apps.corpus.models import Sentence
from apps.review.lines import offsets_of
from apps.review.marking import Pieces, pieces_of
from apps.review.models import Judgment
from apps.review.views.replies import panes_context
from faithreview.engine.text.likely import likely_passages


@require_safe
def disputes(request: Request, key: str) -> HttpResponse:
    campaign = campaign_for(request.user, key)
    every = adjudication.disputes_in(campaign)
    shown = Paginator(every, PAGE_SIZE).get_page(request.GET.get("page"))
    sentences = Sentence.objects.in_bulk([ballot.sentence for ballot in shown])
    places = dict(
        zip((b.sentence for b in every), adjudication.queue_of(campaign, every), strict=True)
    )
    unruled = [places[ballot.sentence] for ballot in every if not ballot.ruling]
    return page(
        request,
        campaign,
        "disputes",
        page=shown,
        rows=[
            (ballot, sentences[ballot.sentence], places[ballot.sentence].item_key)
            for ballot in shown
        ],
        unruled=len(unruled),
        first_url=_url_of(campaign, unruled[:1]),
    )


def dispute(request: Request, key: str, item_key: str, serial: int) -> HttpResponse:
    campaign = campaign_for(request.user, key)
    item = get_object_or_404(adjudication.adjudicable(campaign), key=item_key)
    placed = item.revision.placements.select_related("sentence")
    placement = get_object_or_404(placed, sentence__serial=serial)
    ballot = ballots_of(campaign.items.filter(pk=item.pk))[placement.position]
    earlier = model_to_dict(ballot.ruling, ["error_type", "note"]) if ballot.ruling else None
    form = RulingForm(request.POST or None, initial=earlier)
    before, after = _around(adjudication.queue_of(campaign), Place(item_key, serial))
    ruled = adjudication.ruled_in(campaign)
    unruled = [each for each in after + before if each not in ruled]
    if form.is_valid():
        adjudication.rule(item, placement.sentence, **form.cleaned_data, by=request.user)
        return _go_on(request, campaign, unruled, ruled=bool(form.cleaned_data["value"]))
    span = placement.span
    [likely] = likely_passages(item.revision.context.document, [span.text])
    return page(
        request,
        campaign,
        "dispute",
        **panes_context(item.revision),
        ballot=ballot,
        form=form,
        pieces=pieces_of(item.revision.text, [(span.start, span.end)]),
        answers=_answers(ballot, span.text),
        likely=[(passage.start, passage.end) for passage in likely],
        at=len(before) + 1,
        of=len(before) + len(after) + 1,
        unruled=len(unruled) + (not ballot.ruling),
        previous_url=_url_of(campaign, before[-1:]),
        next_url=_url_of(campaign, after[:1]),
    )


def _go_on(
    request: Request, campaign: Campaign, unruled: list[Place], *, ruled: bool
) -> HttpResponse:
    if not ruled:
        return redirect(request.path)
    if url := _url_of(campaign, unruled[:1]):
        return redirect(url)
    return redirect("disputes", campaign.key)


def _answers(ballot: Ballot, text: str) -> list[tuple[Judgment, Pieces]]:
    given = Judgment.objects.filter(pk__in=[vote.judgment for vote in ballot.votes.values()])
    return [
        (judgment, pieces_of(text, offsets_of(judgment.spans)) if judgment.spans else [])
        for judgment in given.select_related("author").order_by("value", "author__email")
    ]


def _around(every: list[Place], place: Place) -> tuple[list[Place], list[Place]]:
    at = every.index(place) if place in every else len(every)
    return every[:at], every[at + 1 :]


def _url_of(campaign: Campaign, at_most_one: list[Place]) -> str:
    return reverse("dispute", args=[campaign.key, *at_most_one[0]]) if at_most_one else ""

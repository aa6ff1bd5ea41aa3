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
from apps.campaigns.forms import RulingForm
from apps.campaigns.models import Campaign
from apps.campaigns.tables import Place
from apps.campaigns.views.lead import page
from apps.campaigns.votes import SentenceVotes, sentences_in, votes_on
from apps.core.errors import RefusedError
from apps.core.paging import PAGE_SIZE
from apps.corpus.access import record_seen
from apps.corpus.models import Sentence
from apps.review.lines import offsets_of
from apps.review.models import Judgment
from apps.review.views.replies import one_sentence_context


@require_safe
def disputes(request: Request, key: str) -> HttpResponse:
    campaign = campaign_for(request.user, key)
    every, settled = adjudication.disputes_in(campaign), adjudication.settled_in(campaign)
    shown = Paginator(every, PAGE_SIZE).get_page(request.GET.get("page"))
    items = campaign.items.filter(pk__in=[place.item for place in shown])
    record_seen(campaign.project, items.values_list("summary", flat=True))
    keys = dict(items.values_list("pk", "key"))
    by_place = {Place(each.item, each.position): each for each in votes_on(items)}
    found = [by_place[place] for place in shown if place in by_place]
    sentences = Sentence.objects.in_bulk([voted.sentence for voted in found])
    unruled = [place for place in every if place not in settled]
    return page(
        request,
        campaign,
        "disputes",
        page=shown,
        rows=[(voted, sentences[voted.sentence], keys[voted.item]) for voted in found],
        unruled=len(unruled),
        first_url=_first_url(campaign, unruled),
    )


def dispute(request: Request, key: str, item_key: str, serial: int) -> HttpResponse:
    campaign = campaign_for(request.user, key)
    item = get_object_or_404(adjudication.adjudicable(campaign), key=item_key)
    record_seen(campaign.project, [item.summary_id])
    placed = item.revision.placements.select_related("sentence")
    placement = get_object_or_404(placed, sentence__serial=serial)
    voted = votes_on(campaign.items.filter(pk=item.pk))[placement.position]
    earlier = model_to_dict(voted.ruling, ["error_type", "note"]) if voted.ruling else None
    form = RulingForm(request.POST or None, initial=earlier)
    before, after = _around(adjudication.queue_of(campaign), Place(item.pk, voted.position))
    settled = adjudication.settled_in(campaign)
    unruled = [each for each in after + before if each not in settled]
    if form.is_valid():
        try:
            adjudication.rule(item, placement.sentence, **form.cleaned_data, by=request.user)
        except RefusedError as refusal:
            form.add_error("error_type", str(refusal))
            form.fields["error_type"].widget.attrs["autofocus"] = True
        else:
            return _go_on(request, campaign, unruled, ruled=bool(form.cleaned_data["value"]))
    return page(
        request,
        campaign,
        "dispute",
        **one_sentence_context(placement),
        voted=voted,
        form=form,
        answers=_answers(voted),
        at=len(before) + 1,
        of=len(before) + len(after) + 1,
        unruled=len(unruled) + (not voted.is_settled),
        previous_url=_first_url(campaign, before[::-1]),
        next_url=_first_url(campaign, after),
    )


def _go_on(
    request: Request, campaign: Campaign, unruled: list[Place], *, ruled: bool
) -> HttpResponse:
    if not ruled:
        return redirect(request.path)
    if url := _first_url(campaign, unruled):
        return redirect(url)
    return redirect("disputes", campaign.key)


def _answers(voted: SentenceVotes) -> list[tuple[Judgment, list[tuple[int, int]]]]:
    given = Judgment.objects.filter(pk__in=[vote.judgment for vote in voted.votes.values()])
    return [
        (judgment, offsets_of(judgment.spans))
        for judgment in given.select_related("author").order_by("value", "author__email")
    ]


def _around(every: list[Place], place: Place) -> tuple[list[Place], list[Place]]:
    at = every.index(place) if place in every else len(every)
    return every[:at], every[at + 1 :]


def _first_url(campaign: Campaign, places: list[Place]) -> str:
    """A summary may have been deleted since the places were found."""
    for item, position in places:
        own = sentences_in(
            campaign.items.filter(pk=item), "revision__campaign_items__key", "sentence__serial"
        )
        for _, _, item_key, serial in own.filter(position=position):
            return reverse("dispute", args=[campaign.key, item_key, serial])
    return ""

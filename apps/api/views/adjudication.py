"""Settling a campaign's disagreements, and reading what it found."""

from collections.abc import Sequence

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import adjudication as shapes
from apps.api.serializers.base import Overlay
from apps.api.views.base import Endpoint, checked
from apps.campaigns import adjudication
from apps.campaigns.access import campaign_for
from apps.campaigns.card import data_card
from apps.campaigns.findings import Findings, names_in
from apps.campaigns.forms import RulingForm
from apps.campaigns.models import Campaign
from apps.campaigns.votes import SentenceVotes, votes_on
from apps.corpus.access import record_seen
from apps.corpus.models import Sentence
from apps.review.models import Judgment


class Disputes(Endpoint):
    @extend_schema(responses=shapes.DisputeSerializer(many=True))
    def get(self, request: Request, key: str) -> Response:
        """List the sentences on which annotators disagree, or that have a ruling. For owners.

        A page holds those of `limit` summaries, so it may have more than that.
        """
        campaign = campaign_for(self.user, key)
        disputed = {each.item for each in adjudication.disputes_in(campaign)}
        items = self.paginate_queryset(campaign.items.filter(pk__in=disputed)) or ()
        found = votes_on(campaign.items.filter(pk__in=[each.pk for each in items]))
        shown = _described(campaign, [each for each in found if each.dispute or each.ruling])
        return self.get_paginated_response(shapes.DisputeSerializer(shown, many=True).data)


class Rulings(Endpoint):
    @extend_schema(request=shapes.NewRulingSerializer, responses=shapes.DisputeSerializer)
    def put(self, request: Request, key: str) -> Response:
        """Give a sentence its final label, or withdraw that. For owners."""
        campaign, given = campaign_for(self.user, key), self.body(shapes.NewRulingSerializer)
        item = get_object_or_404(adjudication.adjudicable(campaign), key=given["item"])
        pinned = Sentence.objects.filter(placements__revision=item.revision_id)
        sentence = get_object_or_404(pinned, serial=given["serial"])
        adjudication.rule(item, sentence, **checked(RulingForm(given)).cleaned_data, by=self.user)
        own = [v for v in votes_on(campaign.items.filter(pk=item.pk)) if v.sentence == sentence.pk]
        return Response(shapes.DisputeSerializer(*_described(campaign, own)).data)


class CampaignResults(Endpoint):
    @extend_schema(responses=shapes.CampaignResultsSerializer)
    def get(self, request: Request, key: str) -> Response:
        """Read the unfaithful rates and the checker's accuracy, by the labels so far."""
        return Response(
            shapes.CampaignResultsSerializer(Findings(campaign_for(self.user, key))).data
        )


class DataCard(Endpoint):
    @extend_schema(responses={(200, "text/markdown"): OpenApiTypes.STR})
    def get(self, request: Request, key: str) -> HttpResponse:
        """Download the campaign's data card."""
        return HttpResponse(data_card(campaign_for(self.user, key)), "text/markdown; charset=utf-8")


def _described(campaign: Campaign, sentences: Sequence[SentenceVotes]) -> list[Overlay]:
    items = campaign.items.select_related("summary").in_bulk({each.item for each in sentences})
    record_seen(campaign.project, [item.summary_id for item in items.values()])
    texts = Sentence.objects.in_bulk([each.sentence for each in sentences])
    made = Judgment.objects.in_bulk([v.judgment for each in sentences for v in each.votes.values()])
    names = names_in(campaign, with_emails=False)
    return [
        Overlay(
            each,
            item=items[each.item].key,
            summary=items[each.item].summary.key,
            text=texts[each.sentence].text,
            answers=[
                Overlay(made[v.judgment], annotator=names[who]) for who, v in each.votes.items()
            ],
        )
        for each in sentences
    ]

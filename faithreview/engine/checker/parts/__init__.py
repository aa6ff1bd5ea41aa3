"""Checks of single parts of a claim, for the faults that entailment models let through."""

from faithreview.engine.checker.parts import (
    attribution,
    certainty,
    content,
    figures,
    links,
    pairing,
    participants,
    pronouns,
)
from faithreview.engine.checker.parts.base import PartCheck

PART_CHECKS = (
    PartCheck("figure", figures.unaccounted),
    PartCheck("period", figures.changed_period),
    PartCheck("basis", figures.changed_basis),
    PartCheck("group", figures.changed_group),
    PartCheck("limit", figures.dropped_limit),
    PartCheck("pairing", pairing.swapped_figures),
    PartCheck("hedge", certainty.dropped_hedge),
    PartCheck("emphasis", certainty.added_emphasis),
    PartCheck("link", links.invented_link),
    PartCheck("fusion", links.fused_events),
    PartCheck("agent", links.event_as_agent),
    PartCheck("stance", attribution.dropped_stance),
    PartCheck("saying", attribution.dropped_speaker),
    PartCheck("speaker", attribution.changed_speaker),
    PartCheck("name", participants.unknown_name),
    PartCheck("day", participants.changed_day),
    PartCheck("pronoun", pronouns.wrong_pronoun),
    PartCheck("antecedent", pronouns.wrong_antecedent),
    PartCheck("negation", content.flipped_negation),
    PartCheck("extra", content.added_words),
)

"""The two ways in which a summary leaves the queue: signed off, or held."""

from django.dispatch import Signal
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import AuditEntry, User
from apps.core.errors import RefusedError
from apps.core.wording import counted
from apps.corpus import state
from apps.corpus.models import Summary
from apps.review.chains import chains_of
from apps.review.models import Judgment, OmissionDecision

#: Sent with `summary`, in the transaction that signs it off.
signed_off = Signal()


def sign_off(summary: Summary, *, seen: int, by: User, release_hold: bool = False) -> None:
    """Sign off the revision numbered `seen`, which has to be the latest.

    Where the project needs a second person and has none yet, this is the first of two signatures.
    """
    with state.changing(summary):
        if summary.revision_number != seen:
            raise RefusedError("The text has changed since you saw it. Read it again first.")
        if not summary.may_be_signed_off:
            raise RefusedError(f"It cannot be signed off yet: {_blocked_reason(summary)}.")
        _require_confirmed(summary)
        if not release_hold:
            _require_no_colleagues_hold(summary, by)
        if summary.signed_off_at is None:
            _release(summary, by)
            (_sign_first if _lacks_second_person(summary, by) else _sign)(summary, by)


def hold(summary: Summary, note: str, *, by: User) -> None:
    with state.changing(summary):
        _require_no_colleagues_hold(summary, by)
        state.reopen(summary, by=by)
        summary.held_by, summary.hold_note = by, note
        audit.record(summary.project, "summary.held", by=by, target=summary, note=note)


def release(summary: Summary, *, by: User) -> None:
    with state.changing(summary):
        _release(summary, by)


def withdrawn_by_flag(summary: Summary) -> AuditEntry | None:
    """The record of the last sign-off, if it was a new flag that withdrew it."""
    actions = ("summary.signed_off", "summary.reopened_by_flag")
    entries = AuditEntry.objects.filter(target=summary.key, action__in=actions)
    match list(entries.order_by("-pk").values_list("action", "pk")[:2]):
        case [("summary.reopened_by_flag", _), (_, signing)]:
            return entries.select_related("actor").filter(pk=signing).first()
    return None


def _sign(summary: Summary, by: User) -> None:
    summary.signed_off_at, summary.signed_off_by = timezone.now(), by
    audit.record(summary.project, "summary.signed_off", by=by, target=summary)
    signed_off.send(Summary, summary=summary)


def _sign_first(summary: Summary, by: User) -> None:
    if summary.first_signed_by_id == by.pk:
        return
    summary.first_signed_by = by
    if summary.assignee_id == by.pk:
        # Their part is done, and the queue would offer it to nobody else.
        summary.assignee = None
        summary.save(update_fields=["assignee"])
    audit.record(summary.project, "summary.first_signed", by=by, target=summary)


def _lacks_second_person(summary: Summary, signer: User) -> bool:
    """The signer is the second if a colleague has signed, or if only colleagues did the work."""
    if not summary.project.needs_second_person or summary.first_signed_by_id not in (
        None,
        signer.pk,
    ):
        return False
    judged = Judgment.objects.at_desk().filter(sentence__summary=summary)
    decided = OmissionDecision.objects.filter(omission__summary=summary)
    workers = {
        *judged.filter(author__is_placeholder=False).values_list("author", flat=True),
        *decided.values_list("author", flat=True),
        *summary.revisions.filter(number__gt=1).values_list("created_by", flat=True),
    } - {None}
    return not workers or signer.pk in workers


def _release(summary: Summary, by: User) -> None:
    if summary.held_by_id:
        summary.held_by, summary.hold_note = None, ""
        audit.record(summary.project, "summary.released", by=by, target=summary)


def _require_no_colleagues_hold(summary: Summary, by: User) -> None:
    if summary.held_by_id not in (None, by.pk):
        raise RefusedError(
            f"{summary.held_by} holds this summary: “{summary.hold_note}” Release the hold first."
        )


def _require_confirmed(summary: Summary) -> None:
    """Beside a new source, an objection that waits would give way to the checker's "backed"."""
    chains = chains_of(summary.sentences.current().values("pk"))
    if waiting := sum(bool(chain.unconfirmed) for chain in chains.values()):
        judgments = counted(
            waiting, "judgment from before an edit waits", "judgments from before an edit wait"
        )
        raise RefusedError(f"It cannot be signed off yet: {judgments} to be confirmed or changed.")


def _blocked_reason(summary: Summary) -> str:
    counts = [
        (summary.open_flags, "flag is open", "flags are open"),
        (summary.to_fix, "sentence is not backed", "sentences are not backed"),
        (
            summary.open_omissions,
            "point that matters is left out",
            "points that matter are left out",
        ),
        (summary.unchecked, "sentence has no verdict", "sentences have no verdict"),
    ]
    return ", and ".join(counted(*count) for count in counts if count[0])

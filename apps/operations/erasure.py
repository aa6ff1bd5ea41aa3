"""Erasing an account. What the person judged stays, under a pseudonym that leads to nobody."""

import re
from collections.abc import Iterator

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from axes.utils import reset as clear_lockouts
from django.db import models, transaction
from django.db.models import Q

from apps.accounts import access_changes, activation, audit, members, sign_ins
from apps.accounts.models import AuditEntry, Invitation, Token, User
from apps.campaigns.models import Assignment, Campaign, OmissionAnswer, Ruling
from apps.comments import threads
from apps.comments.models import Comment
from apps.core.errors import RefusedError
from apps.corpus import search
from apps.corpus.models import Summary
from apps.exchange import copies, imports
from apps.exchange.models import Export, Import, Rejection, Upload
from apps.jobs.models import Job
from apps.operations import leftovers
from apps.review.models import Judgment, OmissionDecision

#: Where colleagues may have written the address, or a file brought it in.
_FREE_TEXT: dict[type[models.Model], tuple[str, ...]] = {
    Assignment: ("skip_reason",),
    AuditEntry: ("details",),
    Campaign: ("guidelines",),
    Comment: ("text",),
    Import: ("notes",),
    Job: ("error",),
    Judgment: ("note",),
    OmissionAnswer: ("passages",),
    OmissionDecision: ("note",),
    Rejection: ("content", "cause"),
    Ruling: ("note",),
    Summary: ("hold_note", "own_columns"),
    Token: ("name",),
}


def erase_confirmed(user: User, typed: str, *, by: User) -> str:
    if typed.strip().lower() != user.email:
        raise RefusedError("That is not the account's address, so nothing was erased.")
    return erase(user, by=by)


@transaction.atomic
def erase(user: User, *, by: User | None, force: bool = False) -> str:
    """Return the pseudonym. `force` lets the last admin go."""
    email, pseudonym = user.email, f"former member {user.key[1:7]}"
    if User.objects.filter(email=pseudonym).exists():
        pseudonym = f"former member {user.key[1:]}"
    activation.deactivate(user, by=by, force=force)
    for member in user.memberships.select_related("project", "user"):
        members.remove(member, by=by, force=True)
    _delete_own_records(user)
    for export in Export.objects.exclude(size=None):
        copies.withdraw(export)
    user.email, user.last_login = pseudonym, None
    user.is_placeholder, user.is_admin, user.claimed_site = True, False, False
    user.set_unusable_password()
    user.save()
    # A file of judgments that was exported and imported again names them too.
    User.objects.filter(email__iexact=f"{email} (imported)").update(email=f"{pseudonym} (imported)")
    _replace_address(email, pseudonym)
    access_changes.note_second_factor(user)
    audit.record(None, "user.erased", by=by, target=user)
    leftovers.queue_removal()
    return pseudonym


def _delete_own_records(user: User) -> None:
    for comment in Comment.objects.filter(author=user).select_related("thread__summary"):
        threads.erase(comment)
    for upload in Upload.objects.filter(created_by=user):
        imports.discard(upload)
    user.notifications.all().delete()
    Authenticator.objects.filter(user=user).delete()
    SocialAccount.objects.filter(user=user).delete()
    Invitation.objects.filter(only_for=user.email).delete()
    clear_lockouts(username=user.email)
    # These hold the network addresses that they came from.
    AuditEntry.objects.filter(target=user.key, action__in=sign_ins.ACTIONS).delete()


def _replace_address(email: str, pseudonym: str) -> None:
    # Not the "ann@example.com" in "joann@example.com" or in "ann@example.com.au".
    address = re.compile(rf"(?<![\w.+-]){re.escape(email)}(?![\w-]|\.\w)", re.IGNORECASE)

    def replaced(value: object) -> object:
        match value:
            case str():
                return address.sub(pseudonym, value)
            case list():
                return list(map(replaced, value))
            case dict():
                return {replaced(name): replaced(each) for name, each in value.items()}
        return value

    for row, names in _rows_with(email):
        for name in names:
            setattr(row, name, replaced(getattr(row, name)))
        row.save(update_fields=names)
        if isinstance(row, Comment):
            search.renew_comment(row.thread.summary_id, row.key, row.text)


def _rows_with(email: str) -> Iterator[tuple[models.Model, tuple[str, ...]]]:
    for model, names in _FREE_TEXT.items():
        holding = Q(*((f"{name}__icontains", email) for name in names), _connector=Q.OR)
        yield from ((row, names) for row in list(model._base_manager.filter(holding)))

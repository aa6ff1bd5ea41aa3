"""Making accounts."""

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from apps.accounts import audit
from apps.accounts.models import User


def create(
    email: str, password: str | None, *, is_admin: bool = False, claims_site: bool = False
) -> User:
    """With no password, the account can sign in only through the identity provider."""
    user = User(email=email.strip().lower(), is_admin=is_admin, claimed_site=claims_site)
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    try:
        with transaction.atomic():
            user.save()
            audit.record(None, "user.created", by=None, target=user, admin=is_admin)
    except IntegrityError as error:
        raise ValidationError("This account was created a moment ago. Sign in instead.") from error
    return user


def placeholder(name: str) -> User:
    """The account that stands for a name in an imported file. No real address can equal its own."""
    shown = f"{name.removesuffix(' (imported)')[:200] or 'someone'} (imported)"
    unusable = {"is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(email=shown, is_placeholder=True, defaults=unusable)[0]


def site_is_claimed() -> bool:
    return User.objects.filter(is_admin=True).exists()


def setup_link() -> str | None:
    """Return the link that makes the first admin, for as long as there is none."""
    if site_is_claimed():
        return None
    return settings.SITE_URL + reverse("setup", args=[_setup_token()])


def opens_setup(token: str) -> bool:
    return constant_time_compare(token, _setup_token()) and not site_is_claimed()


def _setup_token() -> str:
    # It comes from the secret key, so it survives a restart and only the operator can know it.
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:40]

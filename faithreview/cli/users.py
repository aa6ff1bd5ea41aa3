"""`faithreview user`: accounts, for whoever runs the server."""

import sys
from typing import TYPE_CHECKING

import click

from faithreview.cli.database import open_database, open_existing_database
from faithreview.cli.terminal import CommandError, say

if TYPE_CHECKING:
    from apps.accounts.models import User


@click.group()
def user() -> None:
    """Manage accounts."""


@user.command()
@click.argument("email")
@click.option("--admin", is_flag=True, help="Let them enter every project.")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")
def add(email: str, admin: bool, password_stdin: bool) -> None:
    """Create an account."""
    open_database()

    from django.core.exceptions import ValidationError

    from apps.accounts import users

    if password_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    try:
        account = users.create(email, password, is_admin=admin)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    say(f"Created {'the admin' if admin else 'the account'} {account}.")


@user.command()
@click.argument("email")
def reset(email: str) -> None:
    """Print a link with which this account can set a new password, once."""
    account = account_of(email)

    from apps.accounts import resets

    click.echo(resets.issue_link(account, by=None))
    say(f"It works once, for {resets.lifetime_in_words()}. Earlier links no longer work.")


@user.command()
@click.argument("email")
def deactivate(email: str) -> None:
    """Sign an account out, and revoke its tokens and links. An admin can reactivate it."""
    account = account_of(email)

    from apps.accounts import activation

    activation.deactivate(account, by=None)
    say(f"{account} is deactivated. Their judgments stay.")


@user.command()
@click.argument("email")
@click.confirmation_option(prompt="This cannot be undone. Erase the account?")
def erase(email: str) -> None:
    """Erase an account and its comments. Its judgments stay, under a pseudonym."""
    account = account_of(email)

    from apps.operations import erasure

    pseudonym = erasure.erase(account, by=None)
    say(f"The account is erased. Its judgments are by “{pseudonym}”.")
    say("A worker now clears the database's free space. Your own backups still hold the account.")


@user.command()
@click.argument("email")
def remove_second_factor(email: str) -> None:
    """Let someone who has lost their device and their recovery codes sign in again."""
    account = account_of(email)

    from apps.accounts import sign_ins

    had_one = sign_ins.remove_second_factor(account, by=None)
    say(f"{account} {'can sign in without a code' if had_one else 'has no second factor'}.")


def account_of(email: str) -> "User":
    open_existing_database()

    from apps.accounts.models import User

    account = User.objects.people().filter(email=email.strip().lower()).first()
    if account is None:
        raise CommandError(f"There is no account {email}. Make it with `faithreview user add`.")
    return account

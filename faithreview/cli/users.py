"""`faithreview user`: accounts, for whoever runs the server."""

import sys

import click

from faithreview.cli.database import open_database
from faithreview.cli.terminal import CommandError, say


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

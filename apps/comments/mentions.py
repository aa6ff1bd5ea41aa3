"""Finds whom a comment mentions: "@rosa", or "@rosa@example.com" where there are two."""

import re
from collections.abc import Iterator

from apps.accounts.access import members_with
from apps.accounts.models import Project, Role, User
from apps.core.errors import RefusedError

_MENTION = re.compile(r"(?<![\w@./])@([\w+-]+(?:[.'][\w+-]+)*(?:@[\w-]+(?:\.[\w-]+)*)?)")


def resolved(project: Project, text: str) -> tuple[str, set[User]]:
    """Return the text with whole addresses, and their people. An "@acme" that is nobody stays."""
    members = list(members_with(project, Role.ANNOTATOR))
    readers, mentioned = set(members_with(project, Role.VIEWER)), set()

    def whole(match: re.Match[str]) -> str:
        for name in (match[1], match[1].removesuffix("'s")):
            if found := [
                u for u in members if name.lower() in (u.email, u.email.partition("@")[0])
            ]:
                mentioned.add(person := _only_reader(name, found, readers))
                return f"@{person.email}{match[1].removeprefix(name)}"
        return match[0]

    return _MENTION.sub(whole, text), mentioned


def pieces_of(text: str) -> Iterator[tuple[str, bool]]:
    """Cut a stored text into stretches, and say of each whether it is a mention."""
    for at, piece in enumerate(_MENTION.split(text)):
        yield (f"@{piece}", "@" in piece) if at % 2 else (piece, False)


def _only_reader(name: str, found: list[User], readers: set[User]) -> User:
    match [each for each in found if each in readers]:
        case [person]:
            return person
        case []:
            raise RefusedError(f"{found[0]} is an annotator, and cannot read comments.")
        case several:
            choices = " or ".join(f"@{each}" for each in several)
            raise RefusedError(f"“@{name}” could be more than one person. Write {choices}.")

"""Mail, where the site has a server for it. No message holds a summary, a title or a comment."""

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from apps.core.errors import RefusedError


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def send(to: str, template: str, **context: object) -> None:
    """The first line of the template is the subject."""
    subject, _, body = render_to_string(f"mail/{template}.txt", context).partition("\n")
    try:
        send_mail(" ".join(subject.split()), body.strip() + "\n", None, [to])
    except OSError as error:
        # The server's own words may repeat the address, which has no place in a job's error.
        cause = getattr(error, "smtp_code", None) or error.strerror or type(error).__name__
        raise MailError(f"The mail server did not take the message ({cause}).") from error


class MailError(RefusedError):
    pass

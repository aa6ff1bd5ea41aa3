"""Filters and tags that every template may use without loading them."""

import json
from datetime import datetime

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from apps.core import wording
from apps.core.models import Keyed
from faithreview.engine.checker.findings import ErrorType

register = template.Library()
register.filter(wording.as_markdown)


@register.filter
def counted(number: int, nouns: str) -> str:
    """`{{ 2|counted:"summary,summaries" }}` gives "2 summaries"."""
    return wording.counted(number, *nouns.split(","))


@register.filter
def error_label(error_type: str) -> str:
    return ErrorType(error_type).label


@register.filter
def as_json(value: object) -> str:
    """JSON for an attribute. It is escaped there like any other text."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@register.filter
def moment(when: datetime) -> SafeString:
    """A time in UTC, which the page's script puts into the reader's own zone."""
    return format_html(
        '<time datetime="{}">{}</time>', when.isoformat(), f"{when.day} {when:%b %Y, %H:%M} UTC"
    )


@register.simple_tag(takes_context=True)
def nav_link(
    context: template.RequestContext, label: str, route: str, about: Keyed, current: object = False
) -> SafeString:
    """A link to a page about a project or a summary, marked when it is the page being shown."""
    url = reverse(route, args=[about.key])
    here = current or context.request.path == url
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', url, "page" if here else "false", label
    )


@register.filter
def formatted(value: object, spec: str) -> str:
    """Python's own formats, as in `{{ rate|formatted:".0%" }}`. None gives "n/a"."""
    return "n/a" if value is None else format(value, spec)

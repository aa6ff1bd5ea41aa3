"""The instructions for annotators, which the lead writes in Markdown."""

from importlib.resources import files

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

_DEEPEST_HEADING = 6


def default() -> str:
    return files("apps.campaigns").joinpath("guidelines.md").read_text("utf-8")


def as_html(text: str) -> SafeString:
    """HTML within the text stays text, and no picture is fetched."""
    markdown = MarkdownIt("js-default").disable("image")
    tokens = markdown.parse(text)
    headings = [token for token in tokens if token.type.startswith("heading")]
    # They stand under a heading of the page's own, which is an h2.
    shift = 3 - min((int(token.tag[1]) for token in headings), default=3)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) + shift, _DEEPEST_HEADING)}"
    for token in tokens:
        token.attrs.pop("style", None)
    return SafeString(markdown.renderer.render(tokens, markdown.options, {}))

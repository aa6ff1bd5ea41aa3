"""The one form in which text is stored, and which every offset indexes."""

import re
import unicodedata

# PostgreSQL refuses NUL, UTF-8 cannot hold a lone surrogate, and a stray BOM is never content.
_UNSTORABLE = re.compile("[\x00\ufeff\ud800-\udfff]")


def canonical(text: str) -> str:
    """Return `text` as NFC, with LF line ends and without NUL or surrounding white space."""
    text = text.replace("\0", "") if text.isascii() else _UNSTORABLE.sub("", text)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()

"""Tells English from other languages."""

from functools import cache
from typing import Any

from faithreview.engine.text.words import word_set

# Frequent in English and, unlike "a", "in" or "is", rare in its neighbours.
_TELLTALES = word_set("the and with that this from have has were which they she his been would")
_SAMPLE = 2000


def is_foreign(text: str) -> bool:
    """Say whether `text` is plainly not English. A name or a few figures are not."""
    sample = text[:_SAMPLE]
    words = sample.lower().split()
    if sum(word in _TELLTALES for word in words) > len(words) / 20:
        return False
    (_, best), *_ = ranking = _identifier().rank(sample)
    return bool(best > 0.4 and dict(ranking)["en"] < best / 50)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

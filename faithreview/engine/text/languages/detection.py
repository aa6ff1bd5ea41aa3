"""Tells which language a text is in."""

import re
import threading
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Any

from cachetools import cached

from faithreview.engine.text.languages import BY_CODE, ENGLISH, MIXED, UNIDENTIFIED, Language
from faithreview.engine.text.words import word_set

# Frequent in English and, unlike "a", "in" or "is", rare in its neighbours.
_TELLTALES = word_set(
    "the and with that this from have were which they she his been would its their not you"
)
_WORD = re.compile(r"(?<![\w/.@#-])[^\W\d_]+(?![\w/@]|\.\w)")
_LATIN = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]")
_KNOWN_SCRIPTS = word_set(
    "ARABIC ARMENIAN BENGALI CJK CYRILLIC DEVANAGARI FULLWIDTH GEORGIAN GREEK GUJARATI HALFWIDTH "
    "HANGUL HEBREW HIRAGANA KATAKANA LATIN MYANMAR TAMIL THAI"
)
_SAMPLE, _MOST_SAMPLES = 600, 40
# A text is in one language when this share of its samples is.
_PREVAILING = 0.8
# How many times as likely as a rival a language must be, to rule that one out.
_PLAINLY = 30
# Fewer words than this do not tell a rare language from its common neighbour.
_FEWEST_FOR_RARE = 5
# Where this share of the words is common, the few names cannot have decided.
_MOSTLY = 0.9


def language_of(text: str, expected: Language | None = None) -> Language:
    """`expected` settles what the text leaves open. Without it, such a text counts as English."""
    return identify(text, expected) or expected or ENGLISH


def identify(text: str, expected: Language | None = None) -> Language | None:
    """Return None for a text that does not show its language, such as a table of figures."""
    stride = max(_SAMPLE, len(text) // _MOST_SAMPLES)
    starts = range(0, max(len(text) - _SAMPLE // 2, 1), stride)
    samples = [text[start : start + _SAMPLE] for start in starts]
    votes = Counter(filter(None, (_identify_sample(each, expected) for each in samples)))
    if not votes:
        return None
    [(best, count)] = votes.most_common(1)
    return best if count >= _PREVAILING * votes.total() or not best.is_known else MIXED


@lru_cache(maxsize=4096)
def _identify_sample(sample: str, expected: Language | None) -> Language | None:
    words = _WORD.findall(sample)
    # Names say nothing of the language around them: "Giuseppe Rossi joins Fiorentina".
    common = [word for word in words if not word[0].isupper()]
    letters = "".join(words)
    is_latin = 2 * len(_LATIN.findall(letters)) >= len(letters)
    telltales = sum(word.lower() in _TELLTALES for word in (*words[:1], *common))
    # This spares most English texts the identifier, which takes a second to load.
    if is_latin and telltales > len(words) / 16 and expected in (None, ENGLISH):
        return ENGLISH
    if is_latin and not common:
        return None
    chances = _chances(sample)
    best = max(chances, key=chances.__getitem__)
    if expected and chances.get(expected, 0) > max(chances[best] / _PLAINLY, chances[ENGLISH] / 2):
        return expected
    if not is_latin:
        # The identifier has never seen Cherokee, and takes it for Korean.
        scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in letters)
        is_unread = best.is_known and scripts.most_common(1)[0][0] not in _KNOWN_SCRIPTS
        return UNIDENTIFIED if is_unread else best
    if best is ENGLISH:
        return ENGLISH
    if len(common) < _FEWEST_FOR_RARE:
        best = max((each for each in chances if each.is_known), key=chances.__getitem__)
    has_names = len(common) < _MOSTLY * len(words)
    unnamed = _chances(" ".join(common)) if has_names else chances
    is_plain = chances[best] > _PLAINLY * chances[ENGLISH] and unnamed[best] > 3 * unnamed[ENGLISH]
    return best if is_plain else None


def _chances(text: str) -> dict[Language, float]:
    """It also knows dialects such as Venetian, for which it takes a short Spanish sentence."""
    ranked = identifier().rank(text)[::-1]
    return {BY_CODE[code]: chance for code, chance in ranked if code in BY_CODE}


# Requests that come together wait for one load, instead of each making its own.
@cached({}, condition=threading.Condition())
def identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

"""Words whose meaning lies in an earlier sentence."""

import re

from faithreview.engine.text.words import any_of

THIRD_PERSON = any_of("he|him|his|she|her|hers|it|its|they|them|their|theirs")

_POINTER = any_of(
    "the (?:former|latter|same)|as a result(?! of)|therefore|consequently|afterwards|thereafter"
    "|(?:this|these|those)(?! (?:year|month|week|morning|evening|season|quarter|who))"
)
_OPENING_POINTER = re.compile(
    r"\W*(?:(?:that|both|such|neither|others|another|then|later|instead)\b"
    r"|the (?:\w+ ){1,2}(?:then|later|also|subsequently)\b"
    # Nouns so general that they can only stand for something already named.
    r"|the (?:firm|company|group|pair|couple|two|man|woman|move|change|decision|incident)\b"
    r"(?! (?:of|who|that|to)\b))",
    re.IGNORECASE,
)
_CLAUSE_OPENER = re.compile(
    r"(?:^\W*|,\s+)(?:(?:and|but|so|yet|when|after|while|if)\s+)?$", re.IGNORECASE
)
# A pronoun this far into a sentence usually has its noun in the same sentence.
_OPENING_WORDS = 6


def refers_back(sentence: str) -> bool:
    """Say whether the meaning of `sentence` depends on earlier ones, as in "He resigned"."""
    return bool(
        _OPENING_POINTER.match(sentence) or _POINTER.search(sentence) or loose_pronoun(sentence)
    )


def loose_pronoun(sentence: str) -> re.Match[str] | None:
    """Find the first pronoun, if nothing before it in `sentence` could be what it means."""
    pronoun = THIRD_PERSON.search(sentence)
    if pronoun is None:
        return None
    before = sentence[: pronoun.start()]
    count = len(before.split())
    is_object = pronoun[0].lower() in {"him", "them"}
    opens_clause = _CLAUSE_OPENER.search(before[-40:]) is not None
    follows_adverbial = count <= 3 and re.match(r"(?i)\W*(?:in|on|at|by|last|next)\b", before)
    if follows_adverbial or (count <= _OPENING_WORDS and (opens_clause or is_object)):
        return pronoun
    return None

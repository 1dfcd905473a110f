"""Tells English from other languages, about which the models would say confident nonsense."""

import functools
import re

from lingua import Language, LanguageDetector, LanguageDetectorBuilder

# Common in English stories, and rare as words of other languages.
ENGLISH = re.compile(
    "the|and|of|she|his|him|they|them|their|with|that|it|you|were|had|have|for|this|but|not|what|when"
    "|would|could|did|from|there|said|went|got|be|been|at"
)
ENGLISH_SHARE = 0.1
SAMPLES, SAMPLE_CHARACTERS = 5, 1000
# Names make a few words of English look like anything, so another language must win clearly.
MIN_LETTERS, CLEAR_WIN = 25, 10


def foreign_language(text: str) -> str | None:
    """The name of the text's language, unless that is English."""
    step = max(len(text) // SAMPLES, SAMPLE_CHARACTERS)
    sample = " ".join(text[start : start + SAMPLE_CHARACTERS] for start in range(0, len(text), step))
    words = re.findall(r"[^\W\d_]+", sample.lower())
    if sum(bool(ENGLISH.fullmatch(word)) for word in words) >= ENGLISH_SHARE * len(words):
        return None
    letters = "".join(words)
    if len(letters) < MIN_LETTERS and any(map(str.isascii, letters)):
        return None
    values = _detector().compute_language_confidence_values(sample)
    english = next(value.value for value in values if value.language == Language.ENGLISH)
    return values[0].language.name.title() if values[0].value > CLEAR_WIN * english else None


@functools.cache
def _detector() -> LanguageDetector:
    return LanguageDetectorBuilder.from_all_spoken_languages().with_low_accuracy_mode().build()

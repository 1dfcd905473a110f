"""Tells English from other languages, about which the models would say confident nonsense."""

import functools
import re

from lingua import IsoCode639_1, Language, LanguageDetector, LanguageDetectorBuilder

# Common in English stories, and rare as words of other languages.
ENGLISH = re.compile(
    "the|and|of|she|his|him|they|them|their|with|that|it|you|were|had|have|for|this|but|not|what|when"
    "|would|could|did|from|there|said|went|got|be|been|at|wanted|wants|my|made|loved|liked"
)
# Any other language is taken for the nearest of these. More of them would cost memory and false alarms.
LANGUAGES = "en de nl sv fr es pt it ro pl cs hr hu fi tr id vi sw ru el ar he hi th zh ja ko"
ENGLISH_SHARE = 0.15
SAMPLES, SAMPLE_CHARACTERS = 5, 1000
# Names make a few words of English look like anything, so another language must win clearly.
MIN_LETTERS, CLEAR_WIN = 20, 10


def foreign_language(text: str) -> str | None:
    """The name of the text's language, unless that is English."""
    step = max(len(text) // SAMPLES, SAMPLE_CHARACTERS)
    sample = " ".join(text[start : start + SAMPLE_CHARACTERS] for start in range(0, len(text), step))
    words = re.findall(r"[^\W\d_]+", sample.lower())
    if sum(bool(ENGLISH.fullmatch(word)) for word in words) >= ENGLISH_SHARE * len(words):
        return None
    letters = "".join(word for word in re.findall(r"[^\W\d_]+", sample) if not word.istitle())
    if len(letters) < MIN_LETTERS and any(word.isascii() for word in words):
        return None
    values = _detector().compute_language_confidence_values(sample)
    english = next(value.value for value in values if value.language == Language.ENGLISH)
    return values[0].language.name.title() if values[0].value > CLEAR_WIN * english else None


@functools.cache
def _detector() -> LanguageDetector:
    languages = [Language.from_iso_code_639_1(IsoCode639_1.from_str(code)) for code in LANGUAGES.split()]
    return LanguageDetectorBuilder.from_languages(*languages).build()

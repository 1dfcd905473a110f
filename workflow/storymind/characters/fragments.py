"""Sentences that leave out their subject, as in "Woke up late." and "Feeling anxious"."""

import functools
import re

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from storymind.annotate.syntax import SUBJECT, Parse

FINITE = ("VBD", "VBZ", "VBP", "MD")
ANY_SUBJECT = (*SUBJECT, "csubj", "expl")
# With a capital and no subject before them, the tagger takes these for names or nouns.
IRREGULAR = re.compile(
    "felt|sat|fell|woke|went|got|had|was|been|met|saw|lost|left|kept|slept|wept|spent|ran|ate|drank|drove|rode"
    "|took|made|came|found|told|said|thought|bought|brought|caught|fought|broke|spoke|wrote|gave|won|hid|lay"
    "|stood|held|heard|knew|grew|threw|flew|swam|sang|rang|quit|paid|did|didnt|dont|cant|feel|need|keep|am"
)


@functools.cache
def _opinion_words() -> frozenset[str]:
    return frozenset(SentimentIntensityAnalyzer().lexicon)


def is_opinion(word: str) -> bool:
    return word.isalpha() and word in _opinion_words()


def opening(parse: Parse, number: int) -> int | None:
    """A sentence's first word after any such as "still", "oh" or "and"."""
    words = [index for index in parse.in_sentence[number] if parse.words[index][:1].isalnum()]
    led = (index for index in words if parse.tokens[index].pos not in ("RB", "UH", "CC"))
    return next(led, words[-1] if words else None)


def looks_like_predicate(parse: Parse, index: int) -> bool:
    """Whether a word that the tagger may have taken for a name opens a sentence without a subject."""
    word = parse.words[index]
    following = index + 1
    while parse.word_at(index, following - index) and parse.tokens[following].pos == "RB":
        following += 1
    after = parse.tokens[following].pos if parse.word_at(index, following - index) else ""
    if (
        parse.quotation[index]
        or after in ("POS", ",")
        or opening(parse, parse.tokens[index].sentence_number) != index
    ):
        return False
    if IRREGULAR.fullmatch(word):
        return after not in ("VBZ", "MD") and (after != "VBD" or word in ("got", "was", "felt", "had", "am"))
    is_subject = after in FINITE or (parse.word_at(index, 1) and after in ("NNP", "NNPS", "CC"))
    return not is_subject and (is_opinion(word) or bool(re.fullmatch(r"\w{4,}(ed|ing)", word)))


def lacks_subject(parse: Parse, number: int) -> bool:
    """It opens with a verb or an adjective, of which nobody in it is the subject."""
    if (first := opening(parse, number)) is None or any(
        parse.quotation[parse.in_sentence[number][0] : first + 1]
    ):
        return False
    token, following = parse.tokens[first], parse.word_at(first, 1) and parse.tokens[first + 1]
    if following and (following.pos in ("VBZ", "POS") or (following.pos == "VBD" and token.pos != "VBD")):
        return looks_like_predicate(parse, first)  # not "Running is fun" or "Will wanted a bike"
    if not (
        token.pos.startswith(("VB", "MD", "JJ"))
        or (token.entity == "O" and looks_like_predicate(parse, first))
    ):
        return False
    subjects = [
        child
        for index in parse.in_sentence[number]
        if parse.tokens[index].head < 0
        for child in parse.children(index, *ANY_SUBJECT)
        if child != first
    ]
    if not subjects:
        return True
    # "Drove home, kids screamed" and "Happy because Ann came", but not "Had he known" or "Tired, Al sat".
    between = parse.words[first + 1 : subjects[0]]
    return bool(between) and (token.pos == "VBD" or between[0] in ("because", "that", "when", "as"))


def lacks_verb(parse: Parse, number: int) -> bool:
    indices = parse.in_sentence[number]
    return not any(
        parse.quotation[i] or parse.tokens[i].pos in FINITE or parse.tokens[i].relation in ANY_SUBJECT
        for i in indices
    )

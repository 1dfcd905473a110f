"""Puts a matched desire into words: what is wanted, and the sentence that would say it came true."""

import re

from storymind.annotate.syntax import NOUN_MODIFIERS, SUBJECT, Parse
from storymind.desires.patterns import FRONTED, PERSONAL, Match, fronted_noun

MAX_WORDS = 40
SUBJECT_FORMS = {"me": "I", "i": "I", "my": "I", "him": "he", "his": "he", "her": "she"}
SUBJECT_FORMS |= {"us": "we", "our": "we", "them": "they", "their": "they", "your": "you"}
# These open what happened next, which is no part of what was wanted.
TURNS = {"but", "because", "so", "since", "though", "although", "however", "yet", "cause", "cuz"}
STOPS = {";", "--", "—", "...", "(", ")", "!", "?", ".", '"', "”", "“", ":", "-", "…"}


def wanted_words(parse: Parse, match: Match) -> str:
    """As written, as in "to see the sea", "him to stay" or "a dog". Empty where the text leaves it out."""
    if match.head is None:
        return ""
    if match.start is None:
        return _noun_phrase(parse, match.head)
    reach = max(parse.subtree(match.head))
    last = match.start
    while (word := parse.word_at(last, 1)) and last - match.start < MAX_WORDS:
        following = last + 1
        if following > match.head and (word in STOPS or _starts_new_clause(parse, following, match)):
            break
        # The parser may cut a phrase short, so only a clear break ends it.
        if following > reach and (word in (",", "and") or parse.tokens[following].relation in SUBJECT):
            break
        last = following
    while last > match.head and (
        parse.tokens[last].pos in ("CC", "DT", "WDT", "WRB") or not parse.words[last][0].isalnum()
    ):
        last -= 1
    words = parse.text(match.start, last)
    if match.complement == "to" and match.start == match.head:
        words = f"to {words}"
    # "The place we hoped to visit" leaves a gap at the end.
    has_gap = match.complement == "to" and (last == match.head or parse.tokens[last].pos in ("IN", "TO"))
    noun = fronted_noun(parse, match.first) if has_gap else None
    return words if noun is None or parse.words[noun] in FRONTED else f"{words} {_noun_phrase(parse, noun)}"


def _noun_phrase(parse: Parse, head: int) -> str:
    """Up to its head, as "the big dog" in "the big dog that I wanted"."""
    modifiers = [part for child in parse.children(head, *NOUN_MODIFIERS) for part in parse.subtree(child)]
    return parse.text(min([head, *modifiers]), head)


def _starts_new_clause(parse: Parse, index: int, match: Match) -> bool:
    word, token = parse.words[index], parse.tokens[index]
    if word == "so" and token.pos == "RB":
        return parse.words[index - 1] == "," or parse.word_at(index, 1) in PERSONAL
    if word in TURNS:
        return True
    finite = token.pos in ("VBD", "VBZ", "MD")
    if finite and match.complement == "to" and index - 1 == match.head:
        return True  # "the place we hoped to visit was closed"
    if word not in (",", "and") or not parse.word_at(index, 1):
        return False
    following = parse.tokens[index + 1]
    moves_on = following.pos == "VBD" and match.complement != "that"
    new_subject = following.pos in ("PRP", "WDT", "WP", "EX") or (
        word == "," and following.relation in SUBJECT
    )
    return moves_on or new_subject or (word == "," and following.pos in ("IN", "WRB"))


def outcome_sentence(parse: Parse, match: Match, holder: str, wanted: str, negated: bool) -> str:
    """For an entailment model, as in "She did see the sea." """
    holder = SUBJECT_FORMS.get(holder.lower(), holder) or "they"
    did = "did not" if negated else "did"
    if match.complement in ("to", "someone"):
        doer, action = re.split(r"(?:^|\s)to\b", f"{wanted} to", maxsplit=1, flags=re.IGNORECASE)
        doer, refused = re.subn(r"\b(?:not|never)$", "", doer.removeprefix("for "))
        did = "did not" if negated != bool(refused) else "did"
        subject = SUBJECT_FORMS.get(doer.strip().lower(), doer.strip()) or holder
        action = action.removesuffix(" to").strip() or "do it"
        sentence = f"{subject} {did} {'get to ' * action.startswith('be ')}{action}"
    elif match.complement == "that":
        sentence = f"it {did} happen that {wanted}"
    elif match.head is not None and parse.tokens[match.head].pos == "VBG":
        sentence = f"{holder} {did} end up {wanted}"
    else:
        sentence = f"{holder} {did} get {wanted or 'it'}"
    return f"In the end, {sentence}."

"""What stands for a name in an anonymised text: `[NAME]`, `<Person 2>`, `[sister's name]`, `XXX`."""

import re

from storymind.core.records import Token

PERSON = (
    r"(?:(?:[\w'’]+[ _])?(?:sur)?name(?: of (?:\w+ )?\w+)?|person|participant|interviewee|respondent|p(?=\d))"
)
NUMBERED = r"(?:[ _#-]?(?:\d{1,3}|[a-z]\b))?(?: (?:removed|redacted|omitted))?"
PLACEHOLDER = re.compile(
    rf"[\[<{{]{{1,2}} ?((?:{PERSON}|redacted|anon\w*){NUMBERED}) ?[\]>}}]{{1,2}}|\b(?-i:(X{{3,}}))\b",
    re.IGNORECASE,
)
NOBODY = re.compile(
    r"place|town|city|village|street|country|company|school|university|college|hospital|organi[sz]ation|shop"
    r"|business|employer|brand|product|drug|location|course|club|team|service|workplace",
    re.IGNORECASE,
)
# These may hide a place too, so the sentence must decide.
UNSPECIFIC = re.compile(r"redacted|anon|xxx", re.IGNORECASE)


def as_names(text: str) -> str:
    """With a made-up name of the same length for each placeholder, which CoreNLP parses as any name."""
    return PLACEHOLDER.sub(
        lambda found: found[0] if NOBODY.search(found[0]) else "Jo".ljust(len(found[0]) - 1, "h") + "n", text
    )


def restore(token: Token, written: str) -> None:
    if written != token.word and (found := PLACEHOLDER.fullmatch(written)):
        token.word = token.lemma = re.sub(r"[\W_]", "", found[1] or found[2]).title()
        token.pos, token.entity = "NNP", "O" if UNSPECIFIC.match(token.word) else "PERSON"

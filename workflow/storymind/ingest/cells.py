"""What a cell looks like: a column's name, a question, a number, a story, or no answer."""

import re

TEXT_KEYS = {"text", "story", "narrative", "storytext", "response", "content", "body", "transcript", "answer"}
ID_KEYS = ("storyid", "id", "responseid", "participantid", "respondentid", "recordid", "docid", "documentid")
PROSE_WORDS = 6

NUMBER = re.compile(r"[-+$€£]?\d[\d.,:/ +TZ%-]*(?: ?[AaPp][Mm])?(?: [A-Z]{3}[-+\d:]*)?")
NO_ANSWER = re.compile(
    r"n ?a|none|nil|null|nan|no|nope|nothing|idk|no (?:comments?|answer|response)|not applicable"
    r"|(?:i )?(?:prefer|rather) not (?:to )?(?:say|answer)|skip(?:ped)?|\d+"
)
ASKS = re.compile(
    r"(?:\w*\d[\w.):]* )?(?:(?:please|describe|tell (?:us|me)|write|share|explain|think (?:of|about|back)"
    r"|recall|list|enter|provide)\b|(?:[^.!?\"“]*\b(?:you|your)\b|[^.!\"“]*\?$))"
)
FIRST_PERSON = re.compile(r"\b(?:i|im|my(?= \w+ \w))\b")


def column_key(name: str) -> str:
    """A name without regard to case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def is_number(cell: str) -> bool:
    """Dates and times count too."""
    return bool(NUMBER.fullmatch(cell))


def is_no_answer(text: str) -> bool:
    return len(text) < 40 and bool(NO_ANSWER.fullmatch(" ".join(re.findall(r"[^\W_]+", text.casefold()))))


def is_question(cell: str) -> bool:
    """Or an instruction, such as a survey gives."""
    text = cell.casefold()
    return " " in text and len(text) < 1000 and bool(ASKS.match(text)) and not FIRST_PERSON.search(text)


def is_statement(cell: str) -> bool:
    ends = re.search(r"[^\W\d]{3}[.!…]+[\"”’']?$", cell)
    return bool(ends or (" " in cell and FIRST_PERSON.search(cell.casefold()))) and not is_question(cell)

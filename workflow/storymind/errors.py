"""The error that users see as one line, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class StorymindError(Exception):
    """Something that the user can put right. The message names the cause."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `word`: the nearest known one, or else all of them."""
    known = list(known)
    close = get_close_matches(word, known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"known: {', '.join(known)}"

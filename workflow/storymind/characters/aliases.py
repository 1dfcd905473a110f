"""The user's file of corrections to the cast."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from storymind.core.errors import StorymindError
from storymind.core.files import locate, read_yaml

NOT_CHARACTERS = "not characters"
SENTENCES = re.compile(r"(?i)sentences? (\d[\d,]*)(?:\s*(?:-|–|to)\s*(\d[\d,]*))?")

Entry = str | list[str] | None


def spelling(name: str) -> str:
    """Names match without regard to case, full stops or a leading "the"."""
    return " ".join(re.findall(r"[\w-]+", name.casefold())).removeprefix("the ")


class Rule(NamedTuple):
    """`meant` is a character's name, or nothing for none. `entry` says where it stands in the file."""

    meant: str
    entry: str
    is_heading: bool = False  # it is the entry's own name, which the text need not have


@dataclass(frozen=True)
class Corrections:
    """By spelling, and for `passages` by their first and last sentence before that."""

    names: dict[str, Rule] = field(default_factory=dict)
    passages: dict[tuple[int, int], dict[str, Rule]] = field(default_factory=dict)

    @property
    def name_words(self) -> set[str]:
        """They are names wherever they have a capital, whatever the model thinks."""
        return {alias for alias, rule in self.names.items() if rule.meant and alias.isalpha()} - {"narrator"}

    @property
    def entries(self) -> list[str]:
        rules = (rule for own in (self.names, *self.passages.values()) for rule in own.values())
        return list(dict.fromkeys(rule.entry for rule in rules if not rule.is_heading))


@dataclass(frozen=True)
class Aliases:
    everywhere: Corrections = field(default_factory=Corrections)
    by_story: dict[str, Corrections] = field(default_factory=dict)

    def of(self, story_id: str) -> Corrections:
        own = self.by_story.get(story_id, Corrections())
        return Corrections(self.everywhere.names | own.names, self.everywhere.passages | own.passages)

    def unmatched(self, matched: set[str]) -> list[str]:
        parts = (self.everywhere, *self.by_story.values())
        return [entry for part in parts for entry in part.entries if entry not in matched]


def load_aliases(setting: str | None) -> Aliases:
    if setting is None:
        return Aliases()
    shape = dict[str, Entry | dict[str, Entry | dict[str, Entry]]]
    entries = read_yaml(locate(setting), shape, as_text=True)
    stories = {
        key: one for key, one in entries.items() if isinstance(one, dict) and not SENTENCES.fullmatch(key)
    }
    return Aliases(
        _corrections({key: one for key, one in entries.items() if key not in stories}, setting, ""),
        {story: _corrections(own, setting, f"{story}: ") for story, own in stories.items()},
    )


def _corrections(entries: dict[str, Any], path: str, story: str) -> Corrections:
    found = Corrections()
    for name, entry in entries.items():
        if isinstance(entry, dict):
            span = SENTENCES.fullmatch(name)
            if not span or not all(isinstance(meant, str) for meant in entry.values()):
                raise StorymindError(
                    f"{path}: '{name}' should be like 'sentences 3 to 5: {{I: Tom, you: Sue}}'"
                )
            first, last = (int(number.replace(",", "")) for number in (span[1], span[2] or span[1]))
            found.passages[first, last] = {
                spelling(words): Rule(_meant(meant), f"{story}{name}: {words}")
                for words, meant in entry.items()
            }
            continue
        others = entry if isinstance(entry, list) else re.split("[,;|]", entry or "")
        others = [alias.strip() for alias in others if spelling(alias)]
        for alias in filter(None, [*others, _meant(name)]):
            rule = Rule(_meant(name), f"{story}{alias}", bool(others) and alias not in others)
            if (earlier := found.names.setdefault(spelling(alias), rule).meant) != rule.meant:
                raise StorymindError(
                    f"{path}: '{spelling(alias)}' is under both '{earlier or NOT_CHARACTERS}' and '{name}'"
                )
    return found


def _meant(name: str) -> str:
    return "" if spelling(name) == NOT_CHARACTERS else name

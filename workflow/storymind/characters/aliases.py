"""The user's corrections to the cast."""

import re
from dataclasses import dataclass, field

from storymind.core.errors import StorymindError
from storymind.core.files import locate, read_yaml

NOT_CHARACTERS = "not characters"

Entry = str | list[str] | None


def spelling(name: str) -> str:
    """Names match without regard to case, full stops or a leading "the"."""
    return " ".join(re.findall(r"[\w-]+", name.casefold())).removeprefix("the ")


@dataclass(frozen=True)
class Aliases:
    """Each spelling, and the name of the character that it means; nothing if it means none."""

    everywhere: dict[str, str] = field(default_factory=dict)
    by_story: dict[str, dict[str, str]] = field(default_factory=dict)

    def of(self, story_id: str) -> dict[str, str]:
        return self.everywhere | self.by_story.get(story_id, {})


def load_aliases(setting: str | None) -> Aliases:
    if setting is None:
        return Aliases()
    entries = read_yaml(locate(setting), dict[str, Entry | dict[str, Entry]], as_text=True)
    return Aliases(
        _meanings({name: entry for name, entry in entries.items() if not isinstance(entry, dict)}, setting),
        {story: _meanings(entry, setting) for story, entry in entries.items() if isinstance(entry, dict)},
    )


def _meanings(entries: dict[str, Entry], path: str) -> dict[str, str]:
    meanings: dict[str, str] = {}
    for name, entry in entries.items():
        meant = "" if spelling(name) == NOT_CHARACTERS else name
        others = entry if isinstance(entry, list) else re.split("[,;|]", entry or "")
        for alias in filter(None, map(spelling, [meant, *others])):
            if meanings.setdefault(alias, meant) != meant:
                raise StorymindError(
                    f"{path}: '{alias}' is under both '{meanings[alias] or NOT_CHARACTERS}' and '{name}'"
                )
    return meanings

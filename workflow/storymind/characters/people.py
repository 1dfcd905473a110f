"""The word lists that mark people and animals."""

from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from storymind.core.files import locate, read_yaml


class People(BaseModel):
    model_config = ConfigDict(extra="forbid")

    titles: dict[Literal["he", "she", "any"], set[str]]
    nouns: dict[Literal["he", "she", "any", "group", "animal"], set[str]]
    synonyms: list[list[str]]
    generic: set[str]
    speech_verbs: set[str]
    aimed_verbs: set[str]
    first_names: dict[Literal["he", "she"], set[str]]
    not_names: set[str]

    @cached_property
    def title_kinds(self) -> dict[str, str]:
        return {word: kind for kind, words in self.titles.items() for word in words}

    @cached_property
    def noun_kinds(self) -> dict[str, str]:
        return {word: kind for kind, words in self.nouns.items() for word in words}

    @cached_property
    def _standard(self) -> dict[str, str]:
        return {word: words[0] for words in self.synonyms for word in words}

    def is_first_name(self, word: str) -> bool:
        return any(word in names for names in self.first_names.values())

    def first_names_of(self, gender: str) -> set[str]:
        return next((names for kind, names in self.first_names.items() if kind == gender), set())

    def standard(self, noun: str) -> str:
        return self._standard.get(noun, noun)


def load_people(path: str) -> People:
    return read_yaml(locate(path), People)

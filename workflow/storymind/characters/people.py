"""The word lists that mark people and animals."""

from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from storymind.core.files import locate, read_yaml


class People(BaseModel):
    model_config = ConfigDict(extra="ignore")

    titles: dict[Literal["he", "she", "any"], set[str]]
    nouns: dict[Literal["he", "she", "any", "group", "animal"], set[str]]
    synonyms: list[list[str]]
    one_each: set[str] = set()
    nicknames: dict[str, list[str]] = {}
    first_names: dict[Literal["he", "she"], set[str]]

    @cached_property
    def title_kinds(self) -> dict[str, str]:
        return {word: kind for kind, words in self.titles.items() for word in words}

    @cached_property
    def noun_kinds(self) -> dict[str, str]:
        return {word: kind for kind, words in self.nouns.items() for word in words}

    @cached_property
    def _standard(self) -> dict[str, str]:
        return {word: words[0] for words in self.synonyms for word in words}

    def is_noun(self, word: str) -> bool:
        forms = (word, word.removesuffix("s"), word.replace("men", "man"), word.replace("ies", "y"))
        return word == "children" or any(form in self.noun_kinds for form in forms)

    def first_names_of(self, gender: str) -> set[str]:
        return next((names for kind, names in self.first_names.items() if kind == gender), set())

    def standard(self, noun: str) -> str:
        return self._standard.get(noun, noun)


def load_people(path: str) -> People:
    return read_yaml(locate(path), People)

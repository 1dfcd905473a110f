"""The graph's edge types: two of order, and the discourse relations with their connectives."""

from collections import defaultdict
from functools import cached_property

from pydantic import BaseModel, ConfigDict

from storymind.core.errors import StorymindError, suggest

NEXT, CNEXT = "NEXT", "CNEXT"


class Connectives(BaseModel):
    model_config = ConfigDict(extra="forbid")

    relations: dict[str, list[str]]
    subordinators: list[str] = []

    @cached_property
    def by_first_word(self) -> dict[str, list[tuple[list[str], str]]]:
        index = defaultdict(list)
        for relation, phrases in self.relations.items():
            for words in filter(None, (phrase.lower().split() for phrase in phrases)):
                index[words[0]].append((words, relation))
        return dict(index)


class Relations(BaseModel):
    """The relations that get edges. The connectives of any other relation link nothing."""

    names: list[str]
    connectives: Connectives

    @classmethod
    def of(cls, connectives: Connectives) -> "Relations":
        return cls(names=list(dict.fromkeys([NEXT, CNEXT, *connectives.relations])), connectives=connectives)

    def without(self, unwanted: list[str]) -> "Relations":
        known = Relations.of(self.connectives).names
        for name in unwanted:
            if name not in known:
                raise StorymindError(
                    f"unknown relation '{name}' in graph.without_relations; {suggest(name, known)}"
                )
        return Relations(
            names=[name for name in self.names if name not in unwanted], connectives=self.connectives
        )

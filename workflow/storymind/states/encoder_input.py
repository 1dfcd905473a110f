"""What an encoder reads of a graph."""

from collections import defaultdict
from dataclasses import dataclass

from storymind.core.records import Graph


@dataclass(frozen=True)
class Script:
    """What the encoder reads: pieces of text, and each node's sentence and name among them."""

    pieces: list[str]
    nodes: list[tuple[int, int]]

    @property
    def sentences(self) -> list[int]:
        return sorted(set(range(len(self.pieces))) - {name for _, name in self.nodes})


@dataclass(frozen=True)
class Window:
    """`pieces` gives each token's piece, or -1 for a token that is there only as context."""

    ids: list[int]
    pieces: list[int]


@dataclass(frozen=True)
class Reading:
    script: Script
    windows: list[Window]

    def __len__(self) -> int:
        return sum(len(window.ids) for window in self.windows)


def script_of(graph: Graph) -> Script:
    names = defaultdict(list)
    for node in graph.nodes:
        names[node.sentence_number].append(
            "I" if node.narrates else graph.characters[node.character_id - 1].name
        )
    script = Script([], [])
    for sentence in graph.sentences:
        place = len(script.pieces)
        script.pieces.append(" ".join(sentence.text.split()))
        for name in names[sentence.number]:
            script.nodes.append((place, len(script.pieces)))
            script.pieces.append(f"({name})")
    return script

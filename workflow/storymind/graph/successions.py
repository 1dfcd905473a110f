"""A character's successive nodes, along which states carry over."""

from collections.abc import Iterator

from storymind.core.records import Node


def successions(nodes: list[Node]) -> Iterator[tuple[int, int]]:
    """The places of each node and of the same character's next one. `nodes` are in reading order."""
    latest: dict[int, int] = {}
    for place, node in enumerate(nodes):
        if node.character_id in latest:
            yield latest[node.character_id], place
        latest[node.character_id] = place

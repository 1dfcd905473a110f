"""Label sets. Inside the library a label is written `task:label`, such as `reiss:family`."""

from collections.abc import Iterable, Mapping

from storymind.core.files import locate, read_yaml

LabelSets = dict[str, list[str]]
# The tasks to read, each with its labels, or with None where any label is allowed.
ExpectedLabels = Mapping[str, list[str] | None]

NARRATOR = "Narrator"
# The kinds of what is left out of a story that also tell its structure.
HEADING, LABEL = "heading", "speaker's label"
# The kinds of a `Stretch`.
HEAD, PROPER, SPEECH = "head", "proper", "speech"
# Those that have cues, of the task `plutchik`.
EMOTIONS = ("joy", "trust", "fear", "surprise", "sadness", "disgust", "anger", "anticipation")
# The sentence number of labels that were given to a story as a whole.
WHOLE_STORY = 0


def load_label_sets(path: str) -> LabelSets:
    sets = read_yaml(locate(path), LabelSets)
    return {normal(task): [normal(label) for label in labels] for task, labels in sets.items()}


def normal(name: str) -> str:
    """The one spelling of a label or a column name: lower case, with single spaces."""
    return " ".join(name.replace("_", " ").casefold().split())


def qualified(sets: Mapping[str, list[str]]) -> list[str]:
    """Every label, in the order of the model's outputs."""
    return [f"{task}:{label}" for task, labels in sets.items() for label in labels]


def task_columns(sets: Mapping[str, list[str]]) -> dict[str, slice]:
    """Which of the model's outputs belong to each task."""
    columns, start = {}, 0
    for task, labels in sets.items():
        columns[task] = slice(start, start + len(labels))
        start += len(labels)
    return columns


def of_task(labels: Iterable[str], task: str) -> list[str]:
    return [label.removeprefix(f"{task}:") for label in labels if label.startswith(f"{task}:")]


def column_name(name: str) -> str:
    """A task or a `task:label` as it is spelt in the output tables."""
    return name.replace(":", "_").replace(" ", "_")

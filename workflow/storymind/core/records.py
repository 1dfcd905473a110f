"""What the stages hand to one another. These classes are the schemas of the Parquet tables.

Each stage gives one record for each story, in the order of the input. A record's plain fields are a
row of `stories.parquet`; each of its lists of rows is a table of its own (see `storage`).
Offsets count characters of `Story.text`, and ends are exclusive. `layout` makes that text readable; its
`shifts` lead back to the text as read, which the output tables and `Omission` count in.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any

# A two-dimensional numpy array, with one row for each node (or sentence) of the story's graph.
Matrix = Annotated[Any, "matrix"]


@dataclass(slots=True)
class GivenSentence:
    number: int
    start: int
    end: int


@dataclass(slots=True)
class GivenState:
    """A character who appears in a sentence. `labels` are `task:label`, for the tasks in `coded`.

    `mention` is the offset of a word that refers to them. One who only speaks or narrates does not `appear`.
    """

    sentence_number: int
    character: str
    coded: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    mention: int = -1
    speaks: bool = False
    appears: bool = True


@dataclass(slots=True)
class Cue:
    """Words that show an emotion."""

    emotion: str
    start: int
    end: int
    chance: float = 1


@dataclass(slots=True)
class GivenDesire:
    """The span of a sentence that the input says holds a desire. `status` is empty if it is unlabelled."""

    start: int
    end: int
    fold: int
    status: str = ""
    agreement: int = 0
    evidence: str = ""


@dataclass(slots=True)
class Column:
    name: str
    value: str


@dataclass(slots=True)
class Chapter:
    number: int
    title: str
    start: int
    end: int


@dataclass(slots=True)
class Turn:
    """What a label or a signature gives to one voice. A letter is not spoken."""

    start: int
    end: int
    speaker: str
    addressee: str
    is_spoken: bool


@dataclass(slots=True)
class Omission:
    start: int
    end: int
    kind: str
    text: str


@dataclass(slots=True)
class Shift:
    """The characters from `at` on were read from `start` on, each from `width` of them."""

    at: int
    start: int
    width: int


@dataclass(slots=True)
class TableReading:
    """What was taken for what in a table. Rows are numbered as a spreadsheet shows them."""

    sheet: str
    header_rows: list[int]
    text_columns: list[str] = field(default_factory=list)
    id_columns: list[str] = field(default_factory=list)
    rows: int = 0
    rows_left_out: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Story:
    """`codes` are labels of the whole story. One with no character is the narrator's, or else everyone's."""

    story_id: str
    text: str
    skipped: str = ""
    split: str = ""
    cast_is_given: bool = False
    sentences: list[GivenSentence] = field(default_factory=list)
    states: list[GivenState] = field(default_factory=list)
    desires: list[GivenDesire] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    codes: list[GivenState] = field(default_factory=list)
    chapters: list[Chapter] = field(default_factory=list)
    is_row: bool = False
    markup: str = ""  # "markdown"; or "document", whose `omissions` its format gave
    omissions: list[Omission] = field(default_factory=list)
    shifts: list[Shift] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    seems_collection: bool = False
    cues_are_given: bool = False
    cues: list[Cue] = field(default_factory=list)

    @property
    def coded(self) -> list[GivenState]:
        return [state for state in (*self.states, *self.codes) if state.coded]


@dataclass(slots=True)
class Sentence:
    number: int
    start: int
    end: int
    chapter: int
    paragraph: int
    text: str


@dataclass(slots=True)
class Token:
    """`head` is an index into the story's tokens, or -1 at a root."""

    sentence_number: int
    start: int
    end: int
    word: str
    lemma: str
    pos: str
    entity: str
    head: int
    relation: str


@dataclass(slots=True)
class Coreference:
    """A mention in a chain. Both are indices into the story's tokens."""

    chain: int
    head: int


@dataclass(slots=True)
class Annotation:
    story_id: str
    skipped: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    coreferences: list[Coreference] = field(default_factory=list)


@dataclass(slots=True)
class Spot:
    """A name, a noun or a pronoun, or the speaker or the addressee of the quotation at that place."""

    kind: str
    start: int
    end: int
    chance: float


@dataclass(slots=True)
class Reading:
    """Each matrix has a row for each spot. `order` lists the spots so that links lead to earlier ones.

    `others` are the spots that it may link to, and then -1. For each, `chances` has the probability of that
    link, and `odds` the log odds that the two are one character. What `chances` leave is that of a new one.
    """

    story_id: str
    spots: list[Spot] = field(default_factory=list)
    genders: Matrix = ()
    order: Matrix = ()
    others: Matrix = ()
    chances: Matrix = ()
    odds: Matrix = ()


@dataclass(slots=True)
class Character:
    character_id: int
    name: str
    aliases: list[str]
    is_narrator: bool
    pronouns: str
    role: str = ""  # main, minor or passing


@dataclass(slots=True)
class Mention:
    """`head` is where its main word starts."""

    character_id: int
    sentence_number: int
    start: int
    end: int
    head: int


@dataclass(slots=True)
class Quotation:
    """The words between the marks. The id of a speaker or an addressee who is not known is 0."""

    sentence_number: int
    start: int
    end: int
    speaker_id: int
    addressee_id: int
    confidence: float


@dataclass(slots=True)
class Node:
    """Whoever speaks a sentence has a node there, as has a narrator, even if they do not appear in it."""

    sentence_number: int
    character_id: int
    appears: bool = True
    speaks: bool = False
    narrates: bool = False  # they are its "I"
    heads: list[int] = field(default_factory=list)  # the offsets of the words that stand for them there


@dataclass(slots=True)
class Stretch:
    """Of one sentence: the main word of a mention, a word of a proper name, or speech. No cast decides it."""

    kind: str
    start: int
    end: int


@dataclass(slots=True)
class Correction:
    """An entry of the user's aliases file that matched something."""

    entry: str


@dataclass(slots=True)
class Cast:
    """A character's id is its position in `characters`, from 1. `nodes` say who is in which sentence."""

    story_id: str
    skipped: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    characters: list[Character] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    quotations: list[Quotation] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)


@dataclass(slots=True)
class Edge:
    """From an earlier node to a later one, by their positions in `Graph.nodes`."""

    source: int
    target: int
    relation: str


@dataclass(slots=True)
class Graph:
    story_id: str
    skipped: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    characters: list[Character] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)


@dataclass(slots=True)
class Embedding:
    story_id: str
    vectors: Matrix
    sentence_vectors: Matrix
    cues: list[Cue] = field(default_factory=list)


@dataclass(slots=True)
class Pieces:
    """Of some lines: a vector for each piece, and a row of line, first and last word, emotion and chance."""

    story_id: str
    vectors: Matrix
    cues: Matrix


@dataclass(slots=True)
class Coupling:
    """The transition weight between two labels, each counted through all the nodes' labels in turn."""

    earlier: int
    later: int
    weight: float


@dataclass(slots=True)
class Scores:
    """The heads' logits, one column for each of the model's labels, and any neural potentials."""

    story_id: str
    logits: Matrix
    potentials: Matrix = ()
    couplings: list[Coupling] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)


@dataclass(slots=True)
class State:
    """A node's labels, as `task:label`: by the thresholds alone, and after inference."""

    before: list[str]
    after: list[str]


@dataclass(slots=True)
class Labelling:
    story_id: str
    optimal: bool = True
    states: list[State] = field(default_factory=list)


@dataclass(slots=True)
class Desire:
    """`character_id` is 0 where no character holds it, and `pattern` empty where none matched.

    `outcome` is the desire as a sentence that says it came true. `start` and `end` span the pattern.
    `shared_with` are its other holders, as in "they wanted".
    """

    sentence_number: int
    character_id: int
    start: int
    end: int
    pattern: str
    wanted: str
    outcome: str
    negated: bool = False
    hypothetical: bool = False
    in_dialogue: bool = False
    first_person: bool = False
    past: bool = False
    shared_with: list[int] = field(default_factory=list)

    @property
    def holders(self) -> list[int]:
        return [self.character_id, *self.shared_with]


@dataclass(slots=True)
class Desires:
    story_id: str
    found: list[Desire] = field(default_factory=list)


@dataclass(slots=True)
class Verdict:
    """`evidence` is the number of the sentence that best shows the outcome, even if that is unknown."""

    status: str
    p_fulfilled: float
    p_unknown: float
    evidence: int


@dataclass(slots=True)
class Verdicts:
    """One for each of the story's desires."""

    story_id: str
    verdicts: list[Verdict] = field(default_factory=list)


@dataclass(slots=True)
class Feature:
    """Of the sentence `offset` places after a desire's own."""

    offset: int
    group: str
    name: str
    value: float


@dataclass(slots=True)
class Line:
    offset: int
    text: str


@dataclass(slots=True)
class DesireFeatures:
    """A fulfilled or unfulfilled row of DesireDB as the 2017 systems see it. `simple`: in Simple-DesireDB."""

    story_id: str
    fold: int
    validates: bool
    simple: bool
    fulfilled: bool
    sentence_number: int
    lines: list[Line]
    features: list[Feature]

"""Needs stories, annotations and graphs; provides the desires that each story states."""

import re
from collections.abc import Iterable, Iterator

from storymind.desires.patterns import PERSONAL, Match, Patterns, find_matches, is_passive, subject_before
from storymind.desires.wording import outcome_sentence, wanted_words
from storymind.graph.mentions import PRONOUNS
from storymind.graph.syntax import SUBJECT, Parse
from storymind.records import Annotation, Desire, Desires, Graph, Sentence, Story

NEGATIONS = {"not", "n't", "nt", "never", "no", "neither", "nor", "hardly", "scarcely"}
NOBODY = {"nobody", "none", "neither"}
CONDITIONS = {"if", "unless", "whether", "whenever", "suppose", "supposing", "provided"}
UNREAL = {"would", "'d", "might", "could", "should", "may"}
# Through these a verb shares its governor's subject, as in "seemed to want" or "sat and hoped".
SHARES_SUBJECT = ("xcomp", "conj", "advcl", "dep", "parataxis")
# Where a given sentence holds several desires, DesireDB means the one with its commonest pattern.
DESIREDB_ORDER = [
    "want to",
    "need to",
    "arrange to",
    "order",
    "could not wait to",
    "hope to",
    "wish to",
    "ask for",
    "schedule",
    "require that",
    "demand",
    "request",
    "ache to",
    "desire to",
    "aim to",
    "decide to",
]


def find_desires(
    stories: Iterable[Story], annotations: Iterable[Annotation], graphs: Iterable[Graph], patterns: Patterns
) -> Iterator[Desires]:
    for story, annotation, graph in zip(stories, annotations, graphs, strict=True):
        found = (
            []
            if graph.skipped
            else desires_in(Parse(annotation), graph, patterns, any_holder=bool(story.desires))
        )
        if story.desires and not graph.skipped:
            starts = {sentence.start: sentence for sentence in graph.sentences}
            found = [_given(starts[given.start], found) for given in story.desires]
        yield Desires(story.story_id, found)


def desires_in(parse: Parse, graph: Graph, patterns: Patterns, any_holder: bool = False) -> list[Desire]:
    """Things have no desires, as in "the roof needed paint". A speaker who cannot be identified has."""
    characters: dict[int, int] = {}
    for mention in graph.mentions:
        characters.setdefault(mention.head, mention.character_id)
    desires = []
    for match in find_matches(parse, patterns):
        holder = _holder(parse, match, characters)
        if holder is None:
            holder = _nearest_subject(parse, match.trigger, characters)
        desire = _desire(parse, match, holder, characters)
        is_person = holder is not None and PRONOUNS.get(parse.words[holder], "it") != "it"
        if desire.character_id or is_person or any_holder:
            desires.append(desire)
    return desires


def _nearest_subject(parse: Parse, index: int, characters: dict[int, int]) -> int | None:
    """For a desire with no subject of its own, as in "Anxious to please, Anne stayed"."""
    subjects = [
        other
        for other in parse.in_sentence[parse.tokens[index].sentence_number]
        if parse.words[other] in PERSONAL or (other in characters and parse.tokens[other].relation in SUBJECT)
    ]
    return min(subjects, key=lambda other: (other > index, abs(other - index)), default=None)


def _given(sentence: Sentence, found: list[Desire]) -> Desire:
    def rank(desire: Desire) -> tuple[bool, bool, int]:
        known = desire.pattern in DESIREDB_ORDER
        return (
            not (known and desire.past),
            desire.negated,
            DESIREDB_ORDER.index(desire.pattern) if known else 0,
        )

    unmatched = Desire(
        sentence.number,
        0,
        sentence.start,
        sentence.start,
        "",
        sentence.text,
        "In the end, the wish came true.",
    )
    return min(
        (desire for desire in found if desire.sentence_number == sentence.number), key=rank, default=unmatched
    )


def _desire(parse: Parse, match: Match, holder: int | None, characters: dict[int, int]) -> Desire:
    wanted = wanted_words(parse, match)
    negated = _is_negated(parse, match, holder)
    outcome = outcome_sentence(
        parse, match, "" if holder is None else _holder_words(parse, holder), wanted, negated
    )
    refusal = bool(re.match(r"(?i)(not|never|no) ", wanted))
    trigger = parse.tokens[match.trigger]
    return Desire(
        sentence_number=trigger.sentence_number,
        character_id=0 if holder is None else _character(parse, holder, characters),
        start=parse.tokens[match.first].start,
        end=parse.tokens[match.last].end,
        pattern=match.name,
        wanted=("not " if negated and not refusal else "") + (wanted or parse.text(match.first, match.last)),
        outcome=outcome,
        negated=negated or refusal,
        hypothetical=_is_hypothetical(parse, match),
        in_dialogue=bool(parse.quotation[match.trigger]),
        first_person=holder is not None
        and any(
            PRONOUNS.get(parse.words[part]) in ("i", "we")
            for part in [holder, *parse.children(holder, "conj")]
        ),
        past=_is_past(parse, match),
    )


def _holder(parse: Parse, match: Match, characters: dict[int, int]) -> int | None:
    index = match.trigger
    if match.entry.kind == "nouns" and (owner := parse.child(index, "nmod:poss")) is not None:
        return owner
    if match.entry.kind == "verbs" and is_passive(parse, index):
        agents = (
            child
            for child in parse.children(index, "obl")
            if any(parse.words[case] == "by" for case in parse.children(child, "case"))
        )
        return next(agents, parse.child(index, *SUBJECT) if match.complement == "to" else None)
    if match.entry.kind != "nouns" and (subject := subject_before(parse, match.first)) is not None:
        return _antecedent(parse, subject)
    shared = SHARES_SUBJECT if match.entry.kind != "nouns" else (*SHARES_SUBJECT, "obj", "obl", "nmod")
    if match.entry.kind == "nouns" and parse.tokens[index].relation in SUBJECT:
        return None
    for node in (index, *parse.ancestors(index)):
        token = parse.tokens[node]
        if (subject := parse.child(node, *SUBJECT)) is not None and subject != index:
            is_relative = parse.words[subject] in ("that", "which") and token.head >= 0
            return token.head if is_relative else _antecedent(parse, subject)
        if token.relation in ("acl", "acl:relcl", "amod"):
            return token.head if token.head in characters or parse.words[token.head] in PRONOUNS else None
        if (
            token.relation == "xcomp"
            and (controller := parse.child(token.head, "obj")) is not None
            and controller < node
        ):
            return controller  # "made her want to cry"
        if token.relation not in shared:
            break
    return None


def _antecedent(parse: Parse, subject: int) -> int:
    """Whom "who" stands for."""
    if parse.words[subject] != "who":
        return subject
    before = [index for index in parse.in_sentence[parse.tokens[subject].sentence_number] if index < subject]
    return next(
        (index for index in reversed(before) if parse.tokens[index].pos.startswith(("NN", "PRP"))), subject
    )


def _character(parse: Parse, holder: int, characters: dict[int, int]) -> int:
    """The holder may be the edge of a mention, or a part such as "all" in "all of them"."""
    near = [holder, *parse.children(holder, "appos", "flat", "compound", "conj")]
    if parse.tokens[holder].pos in ("DT", "CD", "JJ") or parse.words[holder] in NOBODY:
        near += parse.children(holder, "nmod")
    return next((characters[index] for index in near if index in characters), 0)


def _holder_words(parse: Parse, holder: int) -> str:
    parts = [
        part
        for child in parse.children(holder, "det", "nmod:poss", "compound", "amod", "conj", "flat")
        for part in parse.subtree(child)
    ]
    return (
        parse.text(min([holder, *parts]), max([holder, *parts])).removesuffix("'s")
        if len(parts) < 8
        else parse.tokens[holder].word
    )


def _is_negated(parse: Parse, match: Match, holder: int | None) -> bool:
    own = range(match.first, match.trigger) if {"not", "hardly"} & set(match.entry.words) else ()
    marks = [
        child
        for child in parse.children(match.trigger, "advmod", "det", "cc:preconj")
        if child < match.trigger
    ]
    marks += [inner for mark in marks for inner in parse.children(mark, "advmod")]  # "no longer"
    marks += [match.trigger - 1] * bool(parse.word_at(match.trigger, -1))
    governor = parse.tokens[match.trigger].head
    if (
        governor >= 0
        and parse.tokens[match.trigger].relation in ("obj", "xcomp")
        and parse.lemma(governor) in ("have", "feel", "seem")
    ):
        marks += parse.children(governor, "advmod")
    if holder is not None and (
        parse.words[holder] in NOBODY or (parse.word_at(holder, -1), parse.words[holder]) == ("no", "one")
    ):
        return True
    if (parse.word_at(match.first, -2), parse.word_at(match.first, -1)) == ("far", "from"):
        return True
    # "Not only wanted to" and "never wanted anything more" both affirm.
    affirming = parse.word_at(match.trigger, -1) == "only" or (
        parse.word_at(match.trigger, 2) in ("more", "so") and parse.word_at(match.trigger, 1) == "anything"
    )
    return not affirming and any(parse.words[mark] in NEGATIONS and mark not in own for mark in marks)


def _is_hypothetical(parse: Parse, match: Match) -> bool:
    """In a condition, in what follows from one, or under "would", "might" and the like."""
    index = match.trigger
    clauses = [index]
    while parse.tokens[clauses[-1]].relation in ("xcomp", "obj", "conj") and (
        clauses[-1] == index or len(clauses) < 3
    ):
        if parse.tokens[clauses[-1]].relation == "conj" and parse.children(clauses[-1], *SUBJECT):
            break
        clauses.append(parse.tokens[clauses[-1]].head)
    if any(
        parse.words[mark] in CONDITIONS
        for clause in clauses
        for mark in parse.children(clause, "mark", "advmod")
    ):
        return True
    if (
        any(parse.word_at(match.first, back) in CONDITIONS for back in (-2, -3))
        and parse.tokens[match.first - 1].pos != ","
    ):
        return True
    auxiliaries = [parse.words[aux] for aux in parse.children(index, "aux")]
    if match.entry.kind == "phrases":
        return "have" in auxiliaries  # "would have liked to"
    conditions = [
        c
        for c in parse.children(index, "advcl")
        if c < index and any(parse.words[m] in ("if", "unless") for m in parse.children(c, "mark"))
    ]
    inverted = (
        auxiliaries[:1] == ["had"]
        and parse.tokens[index].relation == "advcl"
        and parse.children(index, "aux")[0] < (parse.child(index, *SUBJECT) or 0)
    )
    modal = bool(UNREAL.intersection(auxiliaries)) and (
        auxiliaries != ["'d"] or parse.tokens[index].pos == "VB"
    )
    return bool(conditions) or inverted or modal


def _is_past(parse: Parse, match: Match) -> bool:
    helpers = parse.children(match.trigger, "aux", "aux:pass", "cop")
    return (
        parse.tokens[match.trigger].pos in ("VBD", "VBN")
        or parse.words[match.trigger].endswith("ed")
        or parse.words[match.first] == "could"
        or any(parse.tokens[helper].pos == "VBD" for helper in helpers)
    )

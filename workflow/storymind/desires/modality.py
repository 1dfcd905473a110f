"""Whether a matched desire is negated, hypothetical or in the past tense."""

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.desires.holder import NOBODY
from storymind.desires.patterns import Match

NEGATIONS = {"not", "n't", "nt", "never", "no", "neither", "nor", "hardly", "scarcely"}
CONDITIONS = {"if", "unless", "whether", "whenever", "suppose", "supposing", "provided"}
UNREAL = {"would", "'d", "might", "could", "should", "may"}


def is_negated(parse: Parse, match: Match, holder: int | None) -> bool:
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


def is_hypothetical(parse: Parse, match: Match) -> bool:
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


def is_past(parse: Parse, match: Match) -> bool:
    helpers = parse.children(match.trigger, "aux", "aux:pass", "cop")
    return (
        parse.tokens[match.trigger].pos in ("VBD", "VBN")
        or parse.words[match.trigger].endswith("ed")
        or parse.words[match.first] == "could"
        or any(parse.tokens[helper].pos == "VBD" for helper in helpers)
    )

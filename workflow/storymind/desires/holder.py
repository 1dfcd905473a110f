"""Whose desire a match is."""

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.words import PRONOUNS
from storymind.desires.patterns import PERSONAL, Match, is_passive, subject_before

NOBODY = {"nobody", "none", "neither"}
# Through these a verb shares its governor's subject, as in "seemed to want" or "sat and hoped".
SHARES_SUBJECT = ("xcomp", "conj", "advcl", "dep", "parataxis")


def find_holder(parse: Parse, match: Match, characters: dict[int, list[int]]) -> int | None:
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


def nearest_subject(parse: Parse, index: int, characters: dict[int, list[int]]) -> int | None:
    """For a desire with no subject of its own, as in "Anxious to please, Anne stayed"."""
    subjects = [
        other
        for other in parse.in_sentence[parse.tokens[index].sentence_number]
        if parse.words[other] in PERSONAL
        or (other in characters and parse.tokens[other].relation in (*SUBJECT, "root"))
    ]
    return min(subjects, key=lambda other: (other > index, abs(other - index)), default=None)


def _antecedent(parse: Parse, subject: int) -> int:
    """Whom "who" stands for."""
    if parse.words[subject] != "who":
        return subject
    before = [index for index in parse.in_sentence[parse.tokens[subject].sentence_number] if index < subject]
    return next(
        (index for index in reversed(before) if parse.tokens[index].pos.startswith(("NN", "PRP"))), subject
    )


def characters_of(parse: Parse, holder: int, characters: dict[int, list[int]]) -> list[int]:
    """The holder may be the edge of a mention, a part such as "all" in "all of them", or first in a list."""
    near = [holder, *parse.children(holder, "appos", "flat", "compound")]
    if parse.tokens[holder].pos in ("DT", "CD", "JJ") or parse.words[holder] in NOBODY:
        near += parse.children(holder, "nmod")
    first = next((characters[index] for index in near if index in characters), [])
    others = parse.children(holder, "conj")
    if parse.tokens[holder].relation == "conj":  # "Tom and I wanted" is found by its last word
        listed = parse.tokens[holder].head
        is_subject = parse.tokens[listed].relation in SUBJECT
        others += [listed, *parse.children(listed, "conj")] if is_subject else []
    return list(dict.fromkeys([*first, *(one for other in others for one in characters.get(other, []))]))


def holder_words(parse: Parse, holder: int) -> str:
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

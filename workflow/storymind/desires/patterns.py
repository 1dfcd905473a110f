"""Matches the patterns of `resources/desires.yaml` on the dependency parse.

The parser often attaches a complement wrongly in informal text, so word order counts as evidence too.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import BaseModel, ConfigDict

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.core.files import locate, read_yaml

CONTRACTIONS = {"n't": "not", "nt": "not", "ca": "can", "'d": "would", "wo": "will"}
SKIPPED_IN_PHRASE = 3
FUNCTION_WORDS = ("to", "someone", "that", "object", "passive")
# What is left of "wanted a dog" in "what I wanted" and "the dog that I wanted".
FRONTED = {"what", "whatever", "all", "which", "that", "everything", "anything", "something"}
NOT_WANTED = {"nothing", "none"}
PERSONAL = ("i", "we", "he", "she", "they", "you")
OTHER_SUBJECTS = ("it", "there", "this", "somebody", "someone", "anybody", "anyone", "nobody", "people")
PASSIVE_VERBS = ("am", "is", "are", "was", "were", "be", "been", "being", "got", "felt")
FINITE = ("VBD", "VBP", "VBZ", "MD")
TAKES_CLAUSE = {"fact", "reason", "way", "idea", "news", "moment", "course"}
TIME_WORDS = {"day", "night", "time", "morning", "evening", "week", "year", "today", "yesterday"}


@dataclass(frozen=True)
class Entry:
    kind: str
    words: list[str]
    complements: list[str]


class Patterns(BaseModel):
    model_config = ConfigDict(extra="forbid")

    verbs: dict[str, list[str]] = {}
    nouns: dict[str, list[str]] = {}
    adjectives: dict[str, list[str]] = {}
    phrases: dict[str, list[str]] = {}

    @cached_property
    def by_last_word(self) -> dict[str, list[Entry]]:
        index = defaultdict(list)
        for kind, entries in self.model_dump().items():
            for name, complements in entries.items():
                if words := name.lower().split():
                    index[words[-1]].append(Entry(kind, words, [word.lower() for word in complements]))
        return dict(index)


def load_patterns(patterns: str) -> Patterns:
    return read_yaml(locate(patterns), Patterns)


@dataclass(frozen=True)
class Match:
    """`first` to `last` are the pattern's words, `trigger` its head, and `head` that of what is wanted.

    `start` is where what is wanted begins. `doer` is who should act, if not the holder.
    """

    entry: Entry
    complement: str
    first: int
    trigger: int
    last: int
    head: int | None
    start: int | None = None
    doer: int | None = None

    @property
    def name(self) -> str:
        marker = {"object": [], "passive": [], "someone": ["to"]}.get(self.complement, [self.complement])
        return " ".join(self.entry.words + marker)


def find_matches(parse: Parse, patterns: Patterns) -> Iterator[Match]:
    for index, word in enumerate(parse.words):
        forms = dict.fromkeys([parse.lemma(index), word, word.removesuffix("ed"), word.removesuffix("d")])
        entries = (entry for form in forms for entry in patterns.by_last_word.get(form, []))
        if match := next(filter(None, (_match(parse, index, entry) for entry in entries)), None):
            yield match


def _match(parse: Parse, index: int, entry: Entry) -> Match | None:
    first = _phrase_start(parse, index, entry.words)
    if first is None or not _has_word_class(parse, index, entry) or _is_look_alike(parse, index, entry):
        return None
    if entry.kind == "verbs" and is_passive(parse, index):
        subject = parse.child(index, *SUBJECT)
        told = parse.word_at(index, 1) == "to" and "someone" in entry.complements
        if "passive" in entry.complements and subject is not None and not told:
            if parse.words[subject] in PERSONAL and parse.word_at(index, 1) != "to":
                return None  # "we were ordered about"
            if parse.word_at(index, 1) == "to" and (match := _infinitive(parse, index, first, entry)):
                return match
            return Match(entry, "passive", first, index, index, subject)
        return None
    for find in (_infinitive, _preposition, _clause, _object):
        if match := find(parse, index, first, entry):
            return _uncleft(parse, match)
    return None


def _uncleft(parse: Parse, match: Match) -> Match:
    """In "all she wanted was sleep" and "what I wanted to do was run", what is wanted comes last."""
    noun = fronted_noun(parse, match.first)
    gap = 2 if match.complement == "to" and parse.word_at(match.last, 1) == "do" else 1
    if (
        noun is None
        or parse.words[noun] not in ("all", "what")
        or parse.word_at(match.last, gap) not in ("was", "is")
    ):
        return match
    start = match.last + gap + 1
    head = start + (parse.word_at(match.last, gap + 1) == "to")
    if not parse.word_at(match.last, head - match.last).isalpha():
        return match
    return replace(match, complement="to" if head > start else match.complement, head=head, start=start)


def _is_look_alike(parse: Parse, index: int, entry: Entry) -> bool:
    before, after = parse.word_at(index, -1), parse.word_at(index, 1)
    if entry.kind == "adjectives":
        return before == "too"  # "too impatient to wait"
    if entry.kind == "nouns":  # "the wishes of her father", against "the wish of pleasing"
        return after == "of" and not any(
            parse.word_at(index, offset).endswith("ing") for offset in range(2, 7)
        )
    if after in ("what", "how", "why", "where") and entry.words == ["pray"]:
        return True
    is_speech_tag = before in ("’", "”", '"', "'") and not parse.quotation[index] and after != "to"
    return is_speech_tag or (entry.words == ["need"] and after in ("not", "n't", "hardly", "only"))


def is_passive(parse: Parse, index: int) -> bool:
    if parse.tokens[index].pos not in ("VBN", "VBD"):
        return False
    before = index - 1
    while parse.word_at(index, before - index) and parse.tokens[before].pos.startswith("RB"):
        before -= 1
    return parse.word_at(index, before - index) in PASSIVE_VERBS


def subject_before(parse: Parse, index: int) -> int | None:
    """The noun or pronoun just before a verb and its helpers, as in "my mother had really wanted"."""
    offset = -1
    while parse.word_at(index, offset) and (
        parse.tokens[index + offset].pos in ("RB", "MD")
        or parse.lemma(index + offset) in ("have", "be", "do", "both", "all")
    ):
        offset -= 1
    if not (word := parse.word_at(index, offset)):
        return None
    token = parse.tokens[index + offset]
    return (
        index + offset
        if word in (*PERSONAL, "who") or (token.pos.startswith("NN") and token.relation in SUBJECT)
        else None
    )


def fronted_noun(parse: Parse, index: int) -> int | None:
    """What a relative clause is about, as in "the cake (that) I had ordered" and "what I wanted"."""
    subject = subject_before(parse, index)
    if subject is None or parse.words[subject] == "who":
        return None
    start = min([subject, *parse.children(subject, "det", "nmod:poss", "compound")])
    noun = start - 1 - (parse.word_at(start, -1) in ("that", "which"))
    if not (word := parse.word_at(start, noun - start)) or parse.lemma(noun) in TIME_WORDS | TAKES_CLAUSE:
        return None
    return (
        noun if parse.tokens[noun].pos in ("NN", "NNS", "CD") or word in FRONTED - {"that", "which"} else None
    )


def _phrase_start(parse: Parse, index: int, words: list[str]) -> int | None:
    position, skipped = index, 0
    for word in reversed(words[:-1]):
        while CONTRACTIONS.get(found := parse.word_at(position, -1), found) != word:
            if (
                not found
                or skipped == SKIPPED_IN_PHRASE
                or parse.tokens[position - 1].pos not in ("RB", "PRP")
            ):
                return None
            position, skipped = position - 1, skipped + 1
        position -= 1
    return position


def _has_word_class(parse: Parse, index: int, entry: Entry) -> bool:
    pos, word = parse.tokens[index].pos, parse.words[index]
    if entry.kind == "nouns":
        return pos.startswith("NN")
    if entry.kind == "adjectives":
        return word == entry.words[-1] and (
            pos.startswith("JJ") or bool(parse.children(index, "cop", "aux", "aux:pass"))
        )
    # After a subject pronoun it is a verb, whatever the tagger says; after an article it is not.
    before = parse.word_at(index, -1)
    if before in ("the", "a", "an", "my", "his", "their", "our", "your"):
        return False
    return (
        pos.startswith("VB")
        or before in PERSONAL
        or (word.endswith("ed") and parse.word_at(index, 1) == "to")
    )


def _after_adverbs(parse: Parse, index: int) -> int:
    """The next word, past any in "wanted so very much to" or "decided, however, not to"."""
    offset = 1
    while parse.word_at(index, offset) and (
        parse.tokens[index + offset].pos.startswith("RB")
        or parse.words[index + offset] in ("much", "bad", "most", "more")
        or (parse.words[index + offset] == "," and (offset > 1 or parse.word_at(index, 3) == ","))
    ):
        offset += 1
    return index + offset


def _infinitive(parse: Parse, index: int, first: int, entry: Entry) -> Match | None:
    following = _after_adverbs(parse, index)
    if entry.kind == "nouns" and parse.word_at(index, 1) in ("is", "was"):
        following = _after_adverbs(parse, index + 1)
    if parse.word_at(index, following - index) == "to":
        verb = _after_adverbs(parse, following)
        pos = parse.tokens[verb].pos if parse.word_at(index, verb - index) else "."
        is_preposition = (
            pos in ("DT", "PRP", "PRP$", "NNP", "CD") and parse.tokens[following].relation == "case"
        )
        if "to" not in entry.complements or (is_preposition and entry.words[-1] not in ("want", "need")):
            return None
        start = following - (parse.words[following - 1] in ("not", "never"))
        spelt_out = pos.startswith(("VB", "NN", "JJ")) and pos not in ("VBD", "VBZ")
        return Match(
            entry,
            "to",
            first,
            index,
            following,
            verb if spelt_out or parse.words[verb - 1 : verb + 1] == ["to", "like"] else None,
            start,
        )
    if "someone" not in entry.complements:
        return None
    for verb in parse.children(index, "xcomp", "ccomp", "advcl"):
        marker = next((m for m in parse.children(verb, "mark") if parse.words[m] == "to"), None)
        doer = parse.child(verb, *SUBJECT) or parse.child(index, "obj", "iobj")
        takes_doer = "object" not in entry.complements or parse.tokens[verb].relation != "advcl"
        if (
            marker
            and doer
            and index < doer < marker <= doer + 3
            and takes_doer
            and parse.subtree(doer)[0] <= index + 2
        ):
            return Match(entry, "someone", first, index, index, verb, index + 1, doer)
    return None


def _preposition(parse: Parse, index: int, first: int, entry: Entry) -> Match | None:
    following = _after_adverbs(parse, index)
    if entry.kind == "verbs" and (listener := parse.child(index, "obj", "iobj")) and listener <= index + 2:
        following = listener + 1  # "asked him for help"
    word = parse.word_at(index, following - index)
    if word in FUNCTION_WORDS or word not in entry.complements:
        return None
    head = parse.tokens[following].head
    if head <= following:
        head = following + 1 if parse.word_at(following, 1).isalnum() else -1
    return Match(entry, word, first, index, following, head if head >= 0 else None, following + 1)


def _clause(parse: Parse, index: int, first: int, entry: Entry) -> Match | None:
    if "that" not in entry.complements:
        return None
    following = _after_adverbs(parse, index)
    marked = parse.word_at(index, following - index) == "that" and bool(parse.word_at(following, 1).isalnum())
    if marked and parse.tokens[following].relation == "mark":
        return Match(
            entry,
            "that",
            first,
            index,
            following,
            max(parse.tokens[following].head, following + 1),
            following + 1,
        )
    for clause in parse.children(index, "ccomp") if entry.kind == "verbs" else ():
        finite = parse.tokens[clause].pos.startswith("VB") or parse.children(clause, "cop")
        if finite and index < parse.subtree(clause)[0] <= following and parse.children(clause, *SUBJECT):
            return Match(entry, "that", first, index, index, clause, following + marked)
    # "I wish I had", which the parser misses in long sentences.
    bare = parse.word_at(index, following - index) in (*PERSONAL, *OTHER_SUBJECTS) and parse.word_at(
        following, 1
    )
    if bare and entry.kind == "verbs" and parse.tokens[following + 1].pos in FINITE:
        return Match(entry, "that", first, index, index, following + 1, following)
    if marked and entry.kind == "verbs" and "object" not in entry.complements:
        return Match(entry, "that", first, index, following, following + 1, following + 1)
    return None


def _object(parse: Parse, index: int, first: int, entry: Entry) -> Match | None:
    if "object" not in entry.complements:
        return None
    token = parse.tokens[index]
    wanted = next(
        (child for child in reversed(parse.children(index, "obj")) if parse.lemma(child) not in TIME_WORDS),
        None,
    )
    if wanted is None and parse.word_at(index, 1) not in ("a", "an", "the", "some", "my", "to"):
        wanted = fronted_noun(parse, index)
    if (
        token.relation == "acl:relcl"
        and (wanted is None or parse.words[wanted] in FRONTED)
        and parse.children(index, "nsubj")
    ):
        wanted = token.head
    if (
        wanted is None
        and parse.word_at(index, 1)
        and parse.tokens[index + 1].pos in ("DT", "PRP$", "CD", "NN", "NNS", "NNP", "JJ")
    ):
        head = parse.tokens[index + 1].head
        wanted = head if head > index and parse.tokens[head].pos.startswith("NN") else index + 1
    if wanted is None or parse.words[wanted] in NOT_WANTED or parse.lemma(wanted) in TIME_WORDS:
        return None
    return Match(entry, "object", first, index, index, wanted, index + 1 if wanted > index else None)

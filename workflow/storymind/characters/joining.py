"""Joins what a whole story shows to be one character, though no chain of links does."""

from collections import Counter, defaultdict

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.entities import Entity, Phrase, Resolution, differ
from storymind.characters.links import Links
from storymind.characters.names import KIN_TITLES, NAMESAKES, standard_title
from storymind.characters.people import People

# Whose, and what.
Role = tuple[Entity | None, tuple[str, ...]]

# A name that links this strongly to somebody unnamed is theirs. Each further noun of theirs asks for more.
NAMING, PER_NOUN = 0.5, 0.03
REPEATED = 3  # sentences
OTHER_HEAD = {"father": "husband", "husband": "father", "mother": "wife", "wife": "mother"}
MARRIED = {("mr", "mother"), ("mrs", "father"), ("lady", "father")}


def give_names(links: Links, resolution: Resolution) -> None:
    """As in "A man came in. Tom was tired"."""
    votes: dict[Entity, Counter[Entity]] = defaultdict(Counter)
    for spot, phrase in links.phrases.items():
        if phrase.kind == "name":
            for entity, chance in links.linked(spot).items():
                votes[entity][resolution.referents[phrase][0]] += chance  # type: ignore[assignment]
    into, phrases = {}, resolution.phrases()
    for entity, counts in votes.items():
        [(named, vote)] = counts.most_common(1)
        needed = NAMING + PER_NOUN * sum(phrase.kind == "noun" for phrase in phrases.get(entity, ()))
        if (
            not (entity.is_named or entity.is_narrator or differ(entity.gender, named.gender))
            and vote > needed
        ):
            into[entity] = named
    resolution.join(into)


def join_descriptions(parse: Parse, resolution: Resolution) -> None:
    """Nobody else is the nurse of "Kate is a nurse", or the friend of "her friend Sue"."""
    at, phrases = {one.head: one for one in resolution.referents}, resolution.phrases()
    names = {phrase.first: phrase for phrase in at.values() if phrase.kind == "name"}
    into: dict[Entity, Entity] = {}
    for entity, (phrase, *_) in ((one, own) for one, own in phrases.items() if own):
        token = parse.tokens[phrase.head]
        is_said_of = parse.child(phrase.head, "cop") is not None and not parse.children(phrase.head, "case")
        described = parse.child(phrase.head, *SUBJECT) if is_said_of else None
        described = token.head if token.relation == "appos" else described
        is_called = (
            parse.word_at(phrase.head, 1) in ("named", "called")
            and parse.tokens[phrase.head + 1].pos == "VBN"
        )
        other = names.get(phrase.head + 1 + is_called) or at.get(-1 if described is None else described)
        if phrase.kind == "noun" and other and not entity.is_named and not entity.is_narrator:
            [meant] = resolution.referents[other]
            if meant is not entity and meant not in into and meant.plural == entity.plural:
                into |= {} if differ(meant.gender, entity.gender) else {entity: meant}
    resolution.join(into)


def join_bearers(parse: Parse, people: People, resolution: Resolution) -> None:
    """All through a story, "my mother" is one person, and the first who was so called keeps the role."""
    at, phrases = {one.head: one for one in resolution.referents}, resolution.phrases()
    bearers: dict[Role, Counter[Entity]] = defaultdict(Counter)
    roles: dict[Entity, Counter[Role]] = defaultdict(Counter)
    for phrase, [entity] in resolution.referents.items():
        possessors = (at[index] for index in parse.children(phrase.head, "nmod:poss") if index in at)
        owner = next((resolution.referents[one][0] for one in possessors), None)
        if phrase.kind == "name" and phrase.title:
            bearers[None, (standard_title(phrase.title),)][entity] += 1
        elif phrase.kind == "noun":
            entity.owner = entity.owner or (
                owner if phrase is phrases[entity][0] and owner is not entity else None
            )
            if _is_unique(parse, people, phrase, owner):
                role = owner, (standard_title(phrase.key[0]), *phrase.key[1:])
                bearers[role][entity] += 1
                roles[entity][role] += 1
    surnames = {one: _surname(own) for one, own in phrases.items() if one.is_named and not one.plural}
    families = defaultdict(list)
    for entity, surname in surnames.items():
        families[surname, entity.gender].append(entity)

    def by_surname(owner: Entity | None, role: tuple[str, ...]) -> Entity | None:
        """The only Mr. or Mrs., or the like, of the owner's surname who is no other kin of theirs."""
        if owner not in surnames or not surnames[owner] or role[0] not in OTHER_HEAD:
            return None
        has_both = (owner, (OTHER_HEAD[role[0]],)) in bearers
        # Mrs. Hale is more likely the wife of Mr. Hale than his mother.
        if has_both or any((one.title, role[0]) in MARRIED for one in phrases[owner]):
            return None
        free = [
            one
            for one in families[surnames[owner], people.noun_kinds[role[0]]][:NAMESAKES]
            if one is not owner
            and all(whose is not owner or what == role for whose, what in roles.get(one, ()))
            if (titles := {phrase.title for phrase in phrases[one]}) - {"", "miss", "master"}
            if titles.isdisjoint(KIN_TITLES)
        ]
        return free[0] if len(free) == 1 else None

    into: dict[Entity, Entity] = {}
    for entity, own in roles.items():
        counts = bearers[own.most_common(1)[0][0]]
        bearer = max(counts, key=lambda one: counts[one] * (1 + one.is_named))
        bearer = bearer if bearer.is_named else by_surname(*own.most_common(1)[0][0]) or bearer
        if not (entity.is_named or entity.is_narrator or bearer is entity or bearer in into):
            into |= {} if differ(entity.gender, bearer.gender) else {entity: bearer}
    resolution.join(into)


def _surname(phrases: list[Phrase]) -> str:
    full = (one for one in phrases if one.kind == "name" and (one.title or len(one.key) > 1))
    return next((name for name, _ in Counter(one.key[-1] for one in full).most_common(1)), "")


def _is_unique(parse: Parse, people: People, phrase: Phrase, owner: Entity | None) -> bool:
    if owner:
        return phrase.key[0] in people.one_each and not parse.is_vocative(phrase.first, phrase.last)
    is_capital = parse.tokens[phrase.head].word.istitle() and bool(parse.word_at(phrase.head, -1))
    return is_capital and (parse.words[phrase.first] == "the" or not parse.quotation[phrase.head])


def join_repeated(parse: Parse, resolution: Resolution) -> None:
    """Just after "a child", "the child" is no newcomer."""
    latest: dict[tuple[str, ...], Phrase] = {}
    into: dict[Entity, Entity] = {}
    firsts = {own[0] for own in resolution.phrases().values() if own}
    for phrase in sorted(
        (one for one in resolution.referents if one.kind == "noun"), key=lambda one: one.head
    ):
        [entity], before = resolution.referents[phrase], latest.get(phrase.key)
        is_bare = parse.words[phrase.first] == "the" and phrase.first + 1 == phrase.head
        if before and is_bare and phrase in firsts and not (entity.is_named or entity.is_narrator):
            gap = parse.tokens[phrase.head].sentence_number - parse.tokens[before.head].sentence_number
            into |= {entity: resolution.referents[before][0]} if 0 < gap <= REPEATED else {}
        latest[phrase.key] = phrase
    resolution.join(into)

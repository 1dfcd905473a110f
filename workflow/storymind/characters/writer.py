"""The sentences in which the writer of a text is present without being mentioned."""

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.entities import Entity, Phrase
from storymind.characters.fragments import is_opinion, lacks_subject, lacks_verb
from storymind.characters.resolution import LONG_STORY

# A text is the writer's own if one sentence in so many is about them. Fewer are an author's asides.
OWN_ONE_IN = 5
# In sentences: the length of a remark such as "Work is awful" or "Husband left".
REMARK = 3
# With so many quotations, a text tells a scene, and is no account of oneself.
DIALOGUE = 2


def writers_sentences(parse: Parse, entities: dict[Entity, list[Phrase]]) -> dict[int, bool]:
    """In a short text of the writer's own, all of the narration; in a long one, what goes on from an "I".

    With each, whether it is about them, be it by a subject that is left out.
    """
    narration = {
        token.sentence_number
        for index, token in enumerate(parse.tokens)
        if not parse.quotation[index] and token.word[:1].isalpha()
    }
    own = {
        parse.tokens[phrase.head].sentence_number
        for entity, phrases in entities.items()
        if entity.is_narrator
        for phrase in phrases
        if not parse.quotation[phrase.head]
    }
    subjects = [
        (phrase, entity)
        for entity, phrases in entities.items()
        for phrase in phrases
        if not entity.is_narrator and parse.tokens[phrase.head].relation in SUBJECT
    ]
    # After "Tom ran", it is Tom who "Fell".
    told_of = min(
        (parse.tokens[phrase.head].sentence_number for phrase, _ in subjects if phrase.kind != "noun"),
        default=max(narration, default=0) + 1,
    )
    is_short = len(parse.sentences) <= LONG_STORY
    for number in sorted(narration - own):
        if number - 1 in own or (is_short and number < told_of and not _is_title(parse, number)):
            is_fragment = lacks_subject(parse, number) or (not subjects and lacks_verb(parse, number))
            own |= {number} if is_fragment else set()
    if not own and len(parse.sentences) <= REMARK:
        return dict.fromkeys(narration, False) if _is_remark(parse, subjects) else {}
    is_scene = len(set(parse.quotation) - {0}) >= DIALOGUE
    if is_short and not is_scene and OWN_ONE_IN * len(own) >= len(narration):
        return {number: number in own for number in narration}
    return dict.fromkeys(own, True) if any(entity.is_narrator for entity in entities) else {}


def _is_remark(parse: Parse, subjects: list[tuple[Phrase, Entity]]) -> bool:
    """It is of one's own ("Husband left"), or judges a thing ("Work was hard, but the team helped")."""
    if any(entity.is_named or phrase.kind == "pronoun" for phrase, entity in subjects):
        return False
    if any(p.kind == "noun" and p.first == p.last and not p.plural for p, _ in subjects):
        return True
    first = next((index for index, token in enumerate(parse.tokens) if token.relation in SUBJECT), None)
    return all(phrase.head != first for phrase, _ in subjects) and any(map(is_opinion, parse.words))


def _is_title(parse: Parse, number: int) -> bool:
    sentence, following = parse.sentences[number], parse.sentences.get(number + 1)
    stands_alone = following is not None and following.paragraph != sentence.paragraph
    words = [word for word in sentence.text.split() if len(word) > 3]
    return (
        stands_alone and sentence.text[-1].isalnum() and all(word[0].isupper() for word in words[1:] or ["x"])
    )

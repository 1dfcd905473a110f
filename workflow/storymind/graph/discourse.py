"""Which discourse relation, if any, ties a sentence to the one before it."""

from storymind.annotate.syntax import Parse
from storymind.graph.relations import Connectives


def discourse_relation(parse: Parse, sentence_number: int, connectives: Connectives) -> str | None:
    """The relation of the sentence's longest connective, or of the first among equals."""
    found = [
        (len(" ".join(words)), -index, relation)
        for index in parse.in_sentence[sentence_number]
        for words, relation in connectives.by_first_word.get(parse.words[index], [])
        if all(parse.word_at(index, offset) == word for offset, word in enumerate(words))
        and _joins_clauses(parse, index, words, connectives)
    ]
    return max(found)[2] if found else None


def _joins_clauses(parse: Parse, index: int, words: list[str], connectives: Connectives) -> bool:
    token = parse.tokens[index]
    if len(words) > 1:
        # "As a result of the storm" is a preposition.
        return parse.word_at(index, len(words)) != "of"
    if words[0] in connectives.subordinators:
        return token.relation == "mark" and parse.is_clause(token.head)
    opens_sentence = not parse.word_at(index, -1)
    return opens_sentence or (token.relation in ("cc", "advmod", "mark") and parse.is_clause(token.head))

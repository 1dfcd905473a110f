"""The Desire, Discourse, Connotation and Sentiment-flow features (Rahimtoroghi et al., 2017, section 4.1)."""

import re
from collections.abc import Iterable, Iterator

from storymind.annotate.syntax import Parse
from storymind.config import Annotate
from storymind.core.errors import StorymindError
from storymind.core.records import Annotation, Cast, DesireFeatures, Desires, Feature, Line, Story
from storymind.desires.gold import Case, cases_of, validates
from storymind.desires.passage import CONTEXT_SENTENCES, one_line
from storymind.ingest.sources import Source
from storymind.paper.desires.lexicons import WORD_CLASSES, Lexicons, Word

SIMPLE_PATTERNS = {"want to", "hope to", "wish to", "could not wait to", "decide to"}


def describe_desires(
    stories: Iterable[Story],
    annotations: Iterable[Annotation],
    casts: Iterable[Cast],
    desires: Iterable[Desires],
    wordnet: Source,
    connotation: Source,
    markers: str,
    corenlp: Annotate | None,
) -> Iterator[DesireFeatures]:
    folds, lexicons = set(), Lexicons(wordnet.path, connotation.path, markers, corenlp)
    for story, annotation, cast, found in zip(stories, annotations, casts, desires, strict=True):
        for case in cases_of([story], [cast], [found]):
            if case.gold.status != "unknown":
                folds.add(case.gold.fold)
                yield describe(case, Parse(annotation), cast, lexicons)
    if len(folds) < 2:
        raise StorymindError(
            "comparing desire systems needs a labelled table in DesireDB's form as the input"
        )


def describe(case: Case, parse: Parse, cast: Cast, lexicons: Lexicons) -> DesireFeatures:
    passage, desire = case.passage, case.passage.desire
    own = passage.sentence
    lines = [
        Line(s.number - own.number, one_line([s]))
        for s in passage.sentences
        if abs(s.number - own.number) <= CONTEXT_SENTENCES
    ]
    wanted = set(re.findall(r"\w+", desire.wanted.lower()))
    focal = {word for index, word in _content_words(parse, own.number) if parse.words[index] in wanted}
    synonyms = {other for word in focal for other in lexicons.synonyms.get(word, ())}
    antonyms = {other for word in focal for other in lexicons.antonyms.get(word, ())}
    focal_polarities = [lexicons.connotation.get(word, 0) for word in focal]
    with_subject = {
        mention.sentence_number for mention in cast.mentions if mention.character_id == desire.character_id
    }
    own_sentiment = lexicons.sentiment(own.text)
    own_words = [parse.words[index] for index in parse.in_sentence[own.number]]

    features = [
        Feature(0, "desire", f"desire-verb={desire.pattern}", 1),
        Feature(0, "desire", "first-person-subject", desire.first_person),
        Feature(0, "discourse", "but-present", "but" in own_words),
        Feature(0, "discourse", "so-present", "so" in own_words),
    ]
    for line in filter(lambda line: line.offset, lines):
        number = own.number + line.offset
        words = [word for _, word in _content_words(parse, number)]
        lemmas = [lemma for lemma, _ in words]
        agreement = [
            lexicons.connotation.get(word, 0) * polarity for word in words for polarity in focal_polarities
        ]
        same_sentiment = lexicons.sentiment(line.text) == own_sentiment
        values = {
            ("desire", "focal-word-mention"): sum(lemmas.count(lemma) for lemma, _ in focal),
            ("desire", "focal-synonym-mention"): sum(lemma in synonyms for lemma in lemmas),
            ("desire", "focal-antonym-mention"): sum(lemma in antonyms for lemma in lemmas),
            ("desire", "desire-subject-mention"): number in with_subject,
            ("connotation", "connotation-agree"): agreement.count(1),
            ("connotation", "connotation-disagree"): agreement.count(-1),
            ("sentiment", "sentiment-agree"): same_sentiment,
            ("sentiment", "sentiment-disagree"): not same_sentiment,
        }
        for kind, markers in lexicons.markers.items():
            pattern = "|".join(map(re.escape, sorted(markers, key=len, reverse=True)))
            values["discourse", f"{kind}-expectation"] = len(
                re.findall(rf"\b(?:{pattern})\b", line.text.lower())
            )
        features += [Feature(line.offset, group, name, value) for (group, name), value in values.items()]
    features = [Feature(f.offset, f.group, f.name, float(f.value)) for f in features if f.value]
    simple, fulfilled = desire.pattern in SIMPLE_PATTERNS, case.gold.status == "fulfilled"
    return DesireFeatures(
        case.story_id, case.gold.fold, validates(own.text), simple, fulfilled, own.number, lines, features
    )


def _content_words(parse: Parse, sentence_number: int) -> Iterator[tuple[int, Word]]:
    for index in parse.in_sentence[sentence_number]:
        if word_class := WORD_CLASSES.get(parse.tokens[index].pos[:2]):
            yield index, (parse.lemma(index), word_class)

"""The word lists behind the 2017 features: WordNet, connotations, discourse markers and sentiment."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from storymind.annotate.corenlp import load_corenlp
from storymind.config import Annotate
from storymind.core.errors import StorymindError
from storymind.core.files import locate, read_yaml
from storymind.core.text import read_text

# A lemma and its word class: noun, verb, adj or adv.
Word = tuple[str, str]

WORD_CLASSES = {"NN": "noun", "VB": "verb", "JJ": "adj", "RB": "adv"}
POLARITIES = {"positive": 1, "negative": -1, "neutral": 0}
VADER_NEUTRAL = 0.05


class Lexicons:
    def __init__(self, wordnet: Path, connotation: Path, markers: str, corenlp: Annotate | None) -> None:
        """Sentiment is CoreNLP's if its settings are given, and otherwise VADER's."""
        self._corenlp = corenlp
        self._vader = SentimentIntensityAnalyzer()
        self.markers = read_yaml(locate(markers), dict[str, list[str]])
        self.synonyms, self.antonyms = read_wordnet(wordnet)
        self.connotation: dict[Word, int] = {
            (word, word_class.replace("adjective", "adj")): POLARITIES[polarity]
            for word, word_class, polarity in re.findall(
                r"^(.+)_(\w+),(positive|negative|neutral)$", read_text(connotation), re.MULTILINE
            )
        }
        if not self.connotation:
            raise StorymindError(
                f"{connotation} is not the connotation lexicon, whose rows are like glad_adjective,positive"
            )

    def sentiment(self, sentence: str) -> int:
        if self._corenlp:
            return load_corenlp(self._corenlp).sentiment(sentence)
        score = self._vader.polarity_scores(sentence)["compound"]
        return (score >= VADER_NEUTRAL) - (score <= -VADER_NEUTRAL)


def read_wordnet(path: Path) -> tuple[dict[Word, set[str]], dict[Word, set[str]]]:
    """Each word's synonyms and antonyms, over all its senses."""
    synonyms: dict[Word, set[str]] = defaultdict(set)
    antonyms: dict[Word, set[str]] = defaultdict(set)
    for word_class, content in _data_files(path):
        synsets, opposed = {}, []
        for line in content.decode("latin-1").splitlines():
            if line[:1].isdigit():
                offset, _, _, count, *fields = line.partition("|")[0].split()
                synsets[offset] = [
                    word.lower().partition("(")[0] for word in fields[: 2 * int(count, 16) : 2]
                ]
                opposed += [(offset, *pointer) for pointer in re.findall(r" ! (\d{8}) \w (\w\w)(\w\w)", line)]
        for words in synsets.values():
            for word in words:
                synonyms[word, word_class] |= set(words) - {word}
        for offset, other, own_place, other_place in opposed:
            antonyms[synsets[offset][int(own_place, 16) - 1], word_class].add(
                synsets[other][int(other_place, 16) - 1]
            )
    if not synonyms:
        raise StorymindError(f"{path} holds no WordNet database (data.noun, data.verb, ...)")
    return dict(synonyms), dict(antonyms)


def _data_files(path: Path) -> Iterator[tuple[str, bytes]]:
    names = {f"data.{word_class}": word_class for word_class in WORD_CLASSES.values()}
    if path.is_dir():
        yield from (
            (names[file.name], file.read_bytes()) for file in path.rglob("data.*") if file.name in names
        )
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as archive:
            for member in archive:
                if Path(member.name).name in names and (file := archive.extractfile(member)):
                    yield names[Path(member.name).name], file.read()

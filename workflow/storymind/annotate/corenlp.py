"""Stanford CoreNLP, run inside this process through JPype, so that it opens no socket."""

import functools
import re
import threading
from collections.abc import Callable
from typing import Any

import jpype

from storymind.annotate.install import corenlp_jars
from storymind.annotate.java import start_jvm, within
from storymind.annotate.placeholders import as_names, restore
from storymind.config import Annotate
from storymind.core.errors import StorymindError
from storymind.core.records import Annotation, Coreference, Sentence, Token

TOKENIZER = {"tokenize.options": "untokenizable=noneKeep,splitHyphenated=false,splitForwardSlash=false"}
SPLITTER = TOKENIZER | {"annotators": "tokenize", "ssplit.newlineIsSentenceBreak": "never"}
PARSER = TOKENIZER | {
    "annotators": "tokenize,pos,lemma,ner",
    "ssplit.eolonly": "true",
    "ner.model": "edu/stanford/nlp/models/ner/english.all.3class.distsim.crf.ser.gz",
    "ner.applyFineGrained": "false",
    "ner.applyNumericClassifiers": "false",
    "ner.useSUTime": "false",
}
SENTIMENT = TOKENIZER | {
    "annotators": "tokenize,pos,parse,sentiment",
    "ssplit.isOneSentence": "true",
    "parse.maxlen": "80",
}
# Characters beyond 16 bits, which Java counts twice; marks that join emoji; markup that would hide words.
AWKWARD = re.compile(r"[\U00010000-\U0010ffff\ud800-\udfff\u200b-\u200f\ufe0f\ufeff\x00-\x1f<>_*\s]")

_loading = threading.Lock()


class AnnotationError(Exception):
    """CoreNLP failed on one story."""


def plain(text: str) -> str:
    """`text` on one line and of the same length, so that Java's offsets are ours."""
    return AWKWARD.sub(lambda match: "x" if match[0].isalnum() else " ", as_names(text))


class CoreNLP:
    def __init__(self, settings: Annotate) -> None:
        start_jvm(corenlp_jars(), settings.java_heap_mb)
        self._seconds = settings.time_limit_seconds
        self._out_of_memory = StorymindError(
            f"CoreNLP ran out of memory; raise annotate.java_heap_mb above {settings.java_heap_mb}"
        )
        jpype.JClass("edu.stanford.nlp.util.logging.RedwoodConfiguration").errorLevel().apply()
        coreference = {
            "annotators": f"{PARSER['annotators']},depparse,coref",
            "coref.algorithm": settings.coreference,
        }
        self._finds_chains = settings.coreference != "none"
        try:
            self._splitter = self._pipeline(SPLITTER)
            self._parser = self._pipeline(PARSER | coreference if self._finds_chains else PARSER)
            # Called directly, as its annotator spends longer on enhanced graphs that nothing here reads.
            parser = jpype.JClass("edu.stanford.nlp.parser.nndep.DependencyParser")
            self._dependencies = parser.loadFromModelFile(parser.DEFAULT_MODEL)
        except jpype.JClass("java.lang.OutOfMemoryError") as error:
            raise self._out_of_memory from error
        self._document = jpype.JClass("edu.stanford.nlp.pipeline.CoreDocument")

    def split(self, paragraph: str) -> list[list[tuple[int, int]]]:
        """The start and end of each token of each sentence."""
        return [
            [(token.beginPosition(), token.endPosition()) for token in sentence.tokens()]
            for sentence in self._annotated(self._splitter, plain(paragraph)).sentences()
        ]

    def parse(self, sentences: list[Sentence]) -> Annotation:
        """A chain's id is the index of its first mention's head."""
        lines = [plain(sentence.text) for sentence in sentences]
        document = self._annotated(self._parser, "\n".join(lines))
        tokens: list[Token] = []
        bases = []
        line, line_start = 0, 0
        structures: list[Any] = []
        self._guarded(
            lambda: structures.extend(self._dependencies.predict(s.coreMap()) for s in document.sentences())
        )
        for parsed, structure in zip(document.sentences(), structures, strict=True):
            labels = list(parsed.tokens())
            # A line without a token gives no sentence, so find each sentence's line by its offset.
            while labels and labels[0].beginPosition() > line_start + len(lines[line]):
                line, line_start = line + 1, line_start + len(lines[line]) + 1
            bases.append(len(tokens))
            tokens += self._tokens(structure, labels, sentences[line], line_start, bases[-1])
        coreferences = []
        for chain in document.corefChains().values() if self._finds_chains else []:
            heads = [bases[one.sentNum - 1] + one.headIndex - 1 for one in chain.getMentionsInTextualOrder()]
            coreferences += [Coreference(heads[0], head) for head in heads]
        coreferences.sort(key=lambda mention: mention.head)
        return Annotation("", tokens=tokens, coreferences=coreferences)

    def sentiment(self, sentence: str) -> int:
        """-1, 0 or 1, by the model of Socher et al. (2013)."""
        classes = [
            parsed.sentiment() or ""
            for parsed in self._annotated(self._sentiment, plain(sentence)).sentences()
        ]
        return sum(("positive" in name.lower()) - ("negative" in name.lower()) for name in classes)

    @functools.cached_property
    def _sentiment(self) -> Any:
        return self._pipeline(SENTIMENT)

    @staticmethod
    def _tokens(
        structure: Any, labels: list[Any], sentence: Sentence, line_start: int, base: int
    ) -> list[Token]:
        heads = {
            edge.dep().index(): (base + governor - 1, str(edge.reln()))
            for edge in structure.typedDependencies()
            if (governor := edge.gov().index())
        }
        tokens = []
        for position, label in enumerate(labels, 1):
            start, end = (
                sentence.start - line_start + at for at in (label.beginPosition(), label.endPosition())
            )
            head, relation = heads.get(position, (-1, "root"))
            words = label.word(), label.lemma(), label.tag(), label.ner() or "O"
            tokens.append(Token(sentence.number, start, end, *words, head, relation))
            restore(tokens[-1], sentence.text[start - sentence.start : end - sentence.start])
        return tokens

    def _annotated(self, pipeline: Any, text: str) -> Any:
        document = self._document(text)
        self._guarded(lambda: pipeline.annotate(document))
        return document

    def _guarded(self, call: Callable[[], object]) -> None:
        try:
            within(self._seconds, call)
        except TimeoutError as error:
            raise AnnotationError(
                f"stalled on it for over {self._seconds:g} s (annotate.time_limit_seconds)"
            ) from error
        except jpype.JClass("java.lang.OutOfMemoryError") as error:
            raise self._out_of_memory from error
        except jpype.JException as error:
            raise AnnotationError(f"failed on it ({type(error).__name__})") from error

    @staticmethod
    def _pipeline(properties: dict[str, str]) -> Any:
        java = jpype.JClass("java.util.Properties")()
        for key, value in properties.items():
            java.setProperty(key, value)
        return jpype.JClass("edu.stanford.nlp.pipeline.StanfordCoreNLP")(java)


_loaded = functools.cache(CoreNLP)


def load_corenlp(settings: Annotate) -> CoreNLP:
    """Loads once a process, and only when a story needs it."""
    with _loading:
        return _loaded(settings)

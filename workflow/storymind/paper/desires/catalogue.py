"""The systems that are compared, with the macro F1 that the papers published for each on their own split."""

from dataclasses import dataclass

from storymind.core.records import Feature

FULL, SIMPLE = "DesireDB", "Simple-DesireDB"
GROUPS = ("desire", "discourse", "connotation", "sentiment")
FAMILIES = {
    "most frequent": "linear",
    "logistic regression": "linear",
    "naive Bayes": "linear",
    "SVM": "linear",
    "LSTM": "lstm",
    "CNN-RNN": "cnn_rnn",
    "encoder": "graph",
    "encoder + ENG": "graph",
}


@dataclass(frozen=True)
class System:
    """`features` is words, all, one group or one feature's name, or `all - NAME`."""

    corpus: str
    model: str
    features: str = "words"
    published: float | None = None
    context: str = "both"

    @property
    def name(self) -> str:
        return f"{self.corpus} {self.model} {self.features} {self.context}"

    def reads(self, offset: int) -> bool:
        return offset == 0 or self.context in ("both", "before" if offset < 0 else "after")

    def uses(self, feature: Feature) -> bool:
        if self.features.startswith("all"):
            return self.reads(feature.offset) and feature.name != self.features.removeprefix("all - ")
        return self.reads(feature.offset) and self.features in (feature.group, feature.name)


SYSTEMS = [
    # Table 5 of Rahimtoroghi et al., and the classifiers that it mentions without figures.
    System(FULL, "most frequent"),
    System(FULL, "logistic regression", "words", 61),
    System(FULL, "logistic regression", "all", 66),
    System(FULL, "logistic regression", "discourse", 66),
    *(System(FULL, model, features) for model in ("naive Bayes", "SVM") for features in ("words", "all")),
    System(FULL, "LSTM", "words", 67),
    System(FULL, "LSTM", "all", 68),
    System(FULL, "LSTM", "discourse", 70),
    # Table 3 of Lee et al.
    System(FULL, "encoder", "words", 70.27),
    System(FULL, "encoder + ENG", "words", 73.5),
    # Tables 3, 4 and 6 of Rahimtoroghi et al.
    System(SIMPLE, "CNN-RNN", "words", 66),
    System(SIMPLE, "CNN-RNN", "all", 68),
    System(SIMPLE, "LSTM", "words", 65),
    System(SIMPLE, "LSTM", "all", 70),
    System(SIMPLE, "LSTM", "all", 66, "none"),
    System(SIMPLE, "LSTM", "all", 68, "before"),
    System(SIMPLE, "LSTM", "all", 66, "after"),
    System(SIMPLE, "logistic regression", "all", 64),
    System(SIMPLE, "logistic regression", "all - but-present", 58),
    System(SIMPLE, "logistic regression", "but-present", 68),
    *(System(SIMPLE, "logistic regression", group, 65 if group == "discourse" else None) for group in GROUPS),
]

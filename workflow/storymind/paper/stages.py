from dataclasses import replace

from pyarrow import Table

from storymind.core.records import DesireFeatures
from storymind.core.stage import ENCODING, MODEL, OUTPUTS, UNLABELLED, Stage
from storymind.states.stages import TUNE

replace(
    TUNE,
    name="pretrain",
    run="paper.pretraining.run:pretrain",
    needs=("layout", UNLABELLED),
    settings={"start": "recipe", "schedule": "pretrain", "runtime": "runtime"},
)
Stage(
    "potentials",
    "paper.train_potentials:train_potentials",
    needs=("layout", "graph", "embed", "train"),
    settings={"settings": "potentials", "inference": "hinge_inference"},
    parts=MODEL,
    libraries=("torch",),
)
Stage(
    "baseline",
    "paper.baselines:score_baseline",
    needs=("layout", "graph"),
    provides=Table,
    settings={"expected": "expected_labels", "schedule": "train", "threshold": "infer.threshold"},
    parts=("random", "frequent", "tfidf"),
    libraries=("torch", "scikit-learn"),
)
Stage(
    "embedding_analysis",
    "paper.embeddings:analyse_embeddings",
    needs=("layout", "annotate", "characters", "graph"),
    provides=Table,
    settings={"model": "first_graph_model", "runtime": "runtime"},
    parts=OUTPUTS,
    libraries=(*ENCODING, "scikit-learn"),
)
Stage(
    "score_variants",
    "paper.comparison:write_comparison",
    settings={"runs": "variant_runs", "analyses": "variant_analyses"},
    parts=OUTPUTS,
    code=("report/templates",),
)
Stage(
    "desire_features",
    "paper.desires.features:describe_desires",
    needs=("layout", "annotate", "characters", "find"),
    provides=DesireFeatures,
    settings={
        "wordnet": "wordnet",
        "connotation": "connotation",
        "markers": "baselines.markers",
        "corenlp": "sentiment_parser",
    },
    parts=OUTPUTS,
)
Stage(
    "desire_baseline",
    "paper.desires.systems:out_of_fold",
    needs=("desire_features", "graph", "embed"),
    provides=Table,
    settings={"encoder": "baselines.sentence_encoder", "schedule": "baselines.train", "runtime": "runtime"},
    parts=("linear", "lstm", "cnn_rnn", "graph"),
    libraries=(*ENCODING, "torch-geometric", "scikit-learn"),
)
Stage(
    "score_desire_systems",
    "paper.desires.comparison:write_comparison",
    needs=("desire_features", "desire_baseline", "judge"),
    parts=OUTPUTS,
)

from dataclasses import replace

from pyarrow import Table

from storymind.core.records import Embedding, Labelling, Scores
from storymind.core.stage import ENCODING, MODEL, OUTPUTS, UNLABELLED, Stage

TUNE = Stage(
    "tune",
    "states.tune:tune",
    needs=("layout", "graph"),
    settings={"start": "tune_start", "schedule": "tune", "runtime": "runtime", "rehearsal": "rehearsal"},
    parts=MODEL,
    libraries=(*ENCODING, "torch-geometric"),
    check="states.checks:check_tuning",
)
replace(
    TUNE,
    name="tune_teacher",
    settings={"start": "teacher_recipe", "schedule": "teacher.tune", "runtime": "runtime"},
)
Stage(
    "teach",
    "states.distil:teach",
    needs=(UNLABELLED,),
    provides=Scores,
    settings={"teacher": "teacher_model", "runtime": "runtime"},
    libraries=ENCODING,
    title="Teaching",
)
replace(
    TUNE,
    name="distil",
    run="states.distil:distil",
    needs=("layout", UNLABELLED),
    settings={
        "teachers": "teachers",
        "scores": "taught",
        "start": "recipe",
        "schedule": "pretrain",
        "runtime": "runtime",
    },
)
Stage(
    "embed",
    "states.embed:embed",
    needs=("graph",),
    provides=Embedding,
    settings={"encoder": "encoder_weights", "runtime": "runtime"},
    libraries=ENCODING,
    title="Reading stories",
)
Stage(
    "train",
    "states.train:train",
    needs=("layout", "graph", "embed"),
    settings={"start": "train_start", "schedule": "train", "runtime": "runtime"},
    parts=MODEL,
    libraries=("torch", "torch-geometric"),
    check="states.checks:check_training",
)
Stage(
    "predict",
    "states.predict:predict",
    needs=("graph", "embed"),
    provides=Scores,
    settings={"model": "states_model"},
    libraries=("torch",),
    code=("paper/network.py", "paper/potentials.py"),  # a stored model may name them
    title="Scoring states",
)
Stage(
    "infer",
    "states.infer.run:infer",
    needs=("graph", "predict"),
    provides=Labelling,
    settings={"model": "states_model", "settings": "infer"},
    libraries=("gurobipy", "scipy"),
    check="states.infer.run:check_rules",
    title="Choosing labels",
)
Stage(
    "evaluate",
    "states.evaluate:evaluate_model",
    needs=("layout", "graph", "infer"),
    provides=Table,
    settings={"model": "states_model", "trains": "trains"},
    parts=OUTPUTS,
)

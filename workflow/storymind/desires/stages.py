from pyarrow import Table

from storymind.core.records import Desires, Verdicts
from storymind.core.stage import ENCODING, MODEL, OUTPUTS, Stage

FOUND = ("layout", "characters", "find")

Stage(
    "find",
    "desires.find:find_desires",
    needs=("layout", "annotate", "characters"),
    provides=Desires,
    settings={"patterns": "desires.patterns"},
    check="desires.patterns:load_patterns",
    title="Finding desires",
)
Stage(
    "tune_judge",
    "desires.train:train_judge",
    needs=FOUND,
    settings={
        "encoder": "desires.encoder",
        "start": "judge_start",
        "schedule": "desires.tune",
        "runtime": "runtime",
    },
    parts=MODEL,
    libraries=ENCODING,
    check="desires.gold:check_trainable",
)
Stage(
    "judge",
    "desires.judge:judge",
    needs=FOUND,
    provides=Verdicts,
    settings={"model": "judge_model", "encoder": "judge_encoder", "runtime": "runtime"},
    libraries=ENCODING,
    load="desires.judge:load",
    title="Judging desires",
)
Stage("evaluate_desires", "desires.evaluate:evaluate_desires", (*FOUND, "judge"), Table, parts=OUTPUTS)
Stage(
    "labelling_table",
    "desires.export:write_table",
    needs=FOUND,
    settings={"first_person_past": "desires.export_first_person_past"},
    parts=OUTPUTS,
)

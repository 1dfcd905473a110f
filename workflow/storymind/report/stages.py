from storymind.core.stage import OUTPUTS, Stage

# Their records make an `Analysis`.
ANALYSED = ("layout", "characters", "graph", "predict", "infer", "find", "judge")

Stage(
    "report",
    "report.run:write_outputs",
    needs=(*ANALYSED, "evaluate", "evaluate_desires", "ingest"),
    settings={
        "model": "states_model",
        "judge": "judge_model",
        "settings": "report",
        "names": "input_names",
        "reader": "stored_reader",
        "aliases": "graph.aliases",
    },
    parts=OUTPUTS,
    libraries=("plotly",),
    code=("report/templates",),
)

import json
from pathlib import Path

from storymind.dag.job import current_job
from storymind.records import Desires, Graph, Labelling, Scores, Story, Verdicts
from storymind.report.analysis import Analysis
from storymind.report.outputs import write_outputs
from storymind.storage import open_parquet

with current_job(globals()) as job, job.output_folder() as folder:
    analyses = job.shown(
        map(Analysis.of, *map(job.read, (Story, Graph, Scores, Labelling, Desires, Verdicts)))
    )
    metrics = {path.stem: open_parquet(path).read() for path in map(Path, job.input.metrics)}
    run = job.params.run
    for place, table in json.loads(Path(job.input.tables).read_bytes()).items():
        run["inputs"][int(place)]["table"] = table if job.config.report.text else table | {"sheet": ""}
    write_outputs(folder, job.read(Story), analyses, job.model, job.judge, metrics, run, job.provenance)

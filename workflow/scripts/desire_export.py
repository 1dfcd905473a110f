from storymind.dag.job import current_job
from storymind.desires.export import EXPORT, export_rows
from storymind.records import Desires, Graph, Story
from storymind.report.writer import table_writer

with (
    current_job(globals()) as job,
    job.output_folder() as folder,
    table_writer(folder / "desires_for_labelling", EXPORT, job.provenance) as add,
):
    records = job.read(Story), job.read(Graph), job.read(Desires)
    for row in export_rows(*records, job.config.desires.export_first_person_past):
        add([row])

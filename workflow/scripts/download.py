from storymind.core.stage import call
from storymind.dag.job import current_job
from storymind.nn.backbone import fetch

with current_job(globals()) as (job, _):
    for function in job.params.wanted["functions"]:
        call(function, [], {})
    for name, revision in job.params.wanted["encoders"]:
        fetch(name, revision)

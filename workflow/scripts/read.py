from storymind.dag.job import run_stage

run_stage("read", globals())

from storymind.dag.job import run_stage

run_stage("tune_reader", globals())

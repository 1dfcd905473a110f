from storymind.dag.job import run_stage

run_stage("labelling_table", globals())

from storymind.dag.job import run_stage

run_stage("score_desire_systems", globals())

rule evaluate:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        labellings=shards("infer"),
        model=model_after("training"),
    output:
        metrics=versioned("evaluate", "metrics.parquet"),
    log:
        versioned("evaluate", "evaluate.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(3000, 60),
    params:
        variant=variant,
    script:
        "../scripts/evaluate.py"


rule evaluate_desires:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        desires=shards("find"),
        verdicts=shards("judge"),
    output:
        metrics=result("evaluate_desires", "desire_metrics.parquet"),
    log:
        result("evaluate_desires", "evaluate_desires.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(3000, 60),
    script:
        "../scripts/evaluate_desires.py"


rule report:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        tables=result("ingest", "tables.json"),
        desires=shards("find"),
        scores=shards("predict"),
        labellings=shards("infer"),
        verdicts=shards("judge"),
        metrics=[result("evaluate", "metrics.parquet"), *rules.evaluate_desires.output],
        judge=trained_judge(),
        model=model_after("training"),
    output:
        outputs=directory(result("report", "outputs")),
    log:
        result("report", "report.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(4000, 240),
    params:
        run=lambda wildcards, threads: plan.record(),
    script:
        "../scripts/report.py"


# `update` keeps Snakemake from deleting the files first: the script replaces only those that it wrote.
rule publish:
    input:
        outputs=rules.report.output.outputs,
        judge=trained_judge(),
        model=model_after("training"),
    output:
        receipt=result("publish", "published"),
        files=map(update, plan.published(ALWAYS_PUBLISHED)),
    log:
        result("publish", "publish.log"),
    localrule: True
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(500, 60),
    params:
        content=lambda wildcards, threads: plan.content,
    script:
        "../scripts/publish.py"

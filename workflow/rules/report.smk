rule evaluate:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        labellings=shards("infer"),
        desires=shards("find"),
        verdicts=shards("judge"),
        model=trained("train"),
    output:
        metrics=result("evaluate", "metrics.parquet"),
        desire_metrics=result("evaluate", "desire_metrics.parquet"),
    log:
        result("evaluate", "evaluate.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
    script:
        "../scripts/evaluate.py"


rule report:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        scores=shards("predict"),
        labellings=shards("infer"),
        desires=shards("find"),
        verdicts=shards("judge"),
        metrics=rules.evaluate.output,
        judge=trained_judge(),
        model=trained("train"),
    output:
        outputs=directory(result("report", "outputs")),
    log:
        result("report", "report.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
    params:
        run=plan.record(),
    script:
        "../scripts/report.py"


# `update` keeps Snakemake from deleting the files first: the script replaces only those that it wrote.
rule publish:
    input:
        outputs=rules.report.output.outputs,
        judge=trained_judge(),
        model=trained("train"),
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
        mem_mb=memory(500),
    script:
        "../scripts/publish.py"

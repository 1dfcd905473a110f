rule find:
    input:
        stories=shard("ingest"),
        annotations=shard("annotate"),
        graphs=shard("graph"),
    output:
        desires=directory(result("find", "{shard}")),
    log:
        result("find", "{shard}.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(3000, 20),
    script:
        "../scripts/find.py"


rule tune_judge:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        desires=shards("find"),
    output:
        model=directory(result("tune_judge", "model")),
    log:
        result("tune_judge", "tune_judge.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **needs(8000, 240, gpu=True),
    script:
        "../scripts/tune_judge.py"


rule judge:
    input:
        stories=shard("ingest"),
        graphs=shard("graph"),
        desires=shard("find"),
        judge=trained_judge(),
    output:
        verdicts=directory(result("judge", "{shard}")),
    log:
        result("judge", "{shard}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: encoder_threads()
    resources:
        **needs(4000, 120, gpu=True),
    params:
        cache=cache("judge"),
    script:
        "../scripts/judge.py"


rule desire_export:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        desires=shards("find"),
    output:
        outputs=directory(result("desire_export", "outputs")),
    log:
        result("desire_export", "desire_export.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(3000, 60),
    script:
        "../scripts/desire_export.py"


rule export_desires:
    input:
        outputs=rules.desire_export.output.outputs,
    output:
        receipt=result("export_desires", "published"),
        files=map(update, plan.published(EXPORT)),
    log:
        result("export_desires", "publish.log"),
    localrule: True
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(500, 20),
    script:
        "../scripts/publish_extra.py"

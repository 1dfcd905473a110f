rule desire_features:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        desires=shards("find"),
        annotations=shards("annotate"),
        lexicons=[ancient(str(path)) for path in plan.lexicons.values()],
    output:
        features=directory(result("desire_features", "features")),
    log:
        result("desire_features", "desire_features.log"),
    conda:
        "../../envs/corenlp.yaml"
    threads: 1
    resources:
        **needs(plan.config.annotate.java_heap_mb + 1500, 120),
    script:
        "../scripts/desire_features.py"


rule desire_baseline:
    input:
        features=rules.desire_features.output.features,
        graphs=shards("graph"),
        embeddings=shards("embed"),
    output:
        predictions=result("desire_baseline", "{family}.parquet"),
    log:
        result("desire_baseline", "{family}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        **needs(4000, 120, gpu=True),
    script:
        "../scripts/desire_baseline.py"


rule desire_comparison:
    input:
        features=rules.desire_features.output.features,
        predictions=expand(
            rules.desire_baseline.output.predictions, family=["linear", "lstm", "cnn_rnn", "graph"]
        ),
        verdicts=shards("judge"),
    output:
        outputs=directory(result("desire_comparison", "outputs")),
    log:
        result("desire_comparison", "desire_comparison.log"),
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        **needs(2000, 20),
    script:
        "../scripts/desire_comparison.py"


use rule export_desires as compare_desires with:
    input:
        outputs=rules.desire_comparison.output.outputs,
    output:
        receipt=result("compare_desires", "published"),
        files=map(update, plan.published(COMPARISON)),
    log:
        result("compare_desires", "publish.log"),

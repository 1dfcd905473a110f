rule baseline:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
    output:
        metrics=versioned("baseline", "{kind}.parquet"),
    log:
        versioned("baseline", "{kind}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        **needs(4000, 60),
    params:
        variant=variant,
    script:
        "../scripts/baseline.py"


rule embedding_analysis:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        annotations=shards("annotate"),
        model=model_after("context"),
    output:
        analysis=versioned("embedding_analysis", "analysis.parquet"),
    log:
        versioned("embedding_analysis", "embedding_analysis.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **needs(4000, 60, gpu=True),
    params:
        variant=variant,
    script:
        "../scripts/embedding_analysis.py"


rule comparison:
    input:
        metrics=lambda wildcards: [run.metrics for run in plans.runs],
        analyses=lambda wildcards: list(plans.analyses.values()),
    output:
        outputs=directory(versioned("comparison", "outputs")),
    log:
        versioned("comparison", "comparison.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(2000, 20),
    params:
        variant=variant,
        runs=lambda wildcards: [(run.variant, run.seed, run.metrics) for run in plans.runs],
        analyses=lambda wildcards: plans.analyses,
    script:
        "../scripts/comparison.py"


use rule export_desires as experiments with:
    input:
        outputs=lambda wildcards: plans.comparison,
    output:
        receipt=result("experiments", "published"),
        files=map(update, plan.published(EXPERIMENTS)),
    log:
        result("experiments", "publish.log"),

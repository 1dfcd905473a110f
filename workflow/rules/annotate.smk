rule annotate:
    input:
        stories=shard("ingest"),
    output:
        annotations=directory(versioned("annotate", "{shard}")),
    log:
        versioned("annotate", "{shard}.log"),
    conda:
        "../../envs/corenlp.yaml"
    threads: MAX_THREADS
    resources:
        **needs(plan.config.annotate.java_heap_mb + 2500, 120),
    params:
        variant=variant,
        cache=cache("annotate"),
    script:
        "../scripts/annotate.py"

rule annotate:
    input:
        stories=shard("ingest"),
    output:
        annotations=directory(shard("annotate")),
    log:
        result("annotate", "{shard}.log"),
    conda:
        "../../envs/corenlp.yaml"
    threads: MAX_THREADS
    resources:
        mem_mb=memory(plan.config.annotate.java_heap_mb + 1500),
    params:
        cache=plan.cache("annotate"),
    script:
        "../scripts/annotate.py"

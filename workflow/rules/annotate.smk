rule annotate:
    input:
        unpack(needs("annotate")),
    output:
        directory(part("annotate")),
    log:
        part("annotate") + ".log",
    conda:
        "../../envs/corenlp.yaml"
    threads: dag.encoder_threads()
    resources:
        **dag.resources(dag.resolved.annotate.java_heap_mb + 2500, 120),
    params:
        job=dag.job("annotate"),
    script:
        "../scripts/annotate.py"

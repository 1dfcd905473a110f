rule graph:
    input:
        stories=shard("ingest"),
        annotations=shard("annotate"),
    output:
        graphs=directory(shard("graph")),
    log:
        result("graph", "{shard}.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
    script:
        "../scripts/graph.py"

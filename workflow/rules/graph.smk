rule graph:
    input:
        stories=shard("ingest"),
        annotations=shard("annotate"),
    output:
        graphs=directory(versioned("graph", "{shard}")),
    log:
        versioned("graph", "{shard}.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(3000, 20),
    params:
        variant=variant,
    script:
        "../scripts/graph.py"

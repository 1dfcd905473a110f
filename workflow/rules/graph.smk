rule graph:
    input:
        unpack(needs("graph")),
    output:
        directory(part("graph")),
    log:
        part("graph") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 20),
    params:
        job=dag.job("graph"),
    script:
        "../scripts/graph.py"

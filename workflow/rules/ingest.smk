rule ingest:
    input:
        unpack(needs("ingest")),
    output:
        shards=[directory(part("ingest", shard)) for shard in dag.shards],
        tables=part("ingest", "tables.json"),
    log:
        part("ingest", "ingest.log"),
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(4000, 60),
    params:
        job=dag.job("ingest"),
    script:
        "../scripts/ingest.py"


rule layout:
    input:
        unpack(needs("layout")),
    output:
        directory(part("layout")),
    log:
        part("layout") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 20),
    params:
        job=dag.job("layout"),
    script:
        "../scripts/layout.py"

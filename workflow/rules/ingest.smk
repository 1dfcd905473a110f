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

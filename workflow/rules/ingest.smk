for corpus, path in plan.setup.downloads.items():

    rule:
        name:
            f"download_{corpus}"
        output:
            corpus=str(path),
        log:
            os.path.join("results", "download", f"{corpus}.log"),
        localrule: True
        conda:
            "../../envs/tables.yaml"
        threads: 1
        resources:
            **needs(500, 30),
        params:
            corpus=corpus,
        script:
            "../scripts/download.py"


# Everything that a run fetches, for nodes without internet.
rule download:
    input:
        corpora=corpora,
    output:
        receipt=temp(touch(result("download", "done"))),
    log:
        result("download", "download.log"),
    localrule: True
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        **needs(2000, 60),
    script:
        "../scripts/download_all.py"


# The user's files are no inputs here: their content is in the fingerprint, so their dates and names do not matter.
rule ingest:
    input:
        corpora=corpora,
    output:
        stories=[directory(versioned("ingest", shard)) for shard in plan.shards],
        tables=versioned("ingest", "tables.json"),
    log:
        versioned("ingest", "ingest.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(4000, 60),
    params:
        variant=variant,
    script:
        "../scripts/ingest.py"

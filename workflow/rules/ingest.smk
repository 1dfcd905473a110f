for corpus, path in (plan.corpora | plan.lexicons).items():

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
            mem_mb=memory(500),
        params:
            corpus=corpus,
        script:
            "../scripts/download.py"


# The user's files are no inputs here: their content is in the fingerprint, so their dates and names do not matter.
rule ingest:
    input:
        corpora=[ancient(str(path)) for path in plan.corpora.values()],
    output:
        stories=map(directory, shards("ingest")),
    log:
        result("ingest", "ingest.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
    script:
        "../scripts/ingest.py"

for corpus, path in downloads(dag.resolved.corpora).items():

    rule:
        name:
            f"download_{corpus}"
        output:
            str(path),
        log:
            f"results/download/{corpus}.log",
        localrule: True
        conda:
            "../../envs/tables.yaml"
        params:
            corpus=corpus,
        script:
            "../scripts/download_corpus.py"


# Everything that a run fetches, for nodes without internet.
rule download:
    input:
        [ancient(str(path)) for version in dag.plan.versions("publish") for path in version.corpora],
    output:
        temp(touch("results/download/done")),
    log:
        "results/download/download.log",
    localrule: True
    conda:
        "../../envs/torch.yaml"
    params:
        wanted=lambda wildcards: dag.plan.downloads(),
    script:
        "../scripts/download.py"

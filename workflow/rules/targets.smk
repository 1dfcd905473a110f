# `update` keeps Snakemake from deleting the files first: the job replaces only those that storymind wrote.
for target in PUBLISHED:

    rule:
        name:
            target
        input:
            unpack(needs(target)),
        output:
            directory(os.path.join(dag.folder(target), "published")),
            map(update, dag.published(target)),
        log:
            os.path.join(dag.folder(target), "publish.log"),
        localrule: True
        conda:
            "../../envs/tables.yaml"
        resources:
            **dag.resources(500, 60),
        params:
            job=dag.job(target),
        script:
            "../scripts/publish.py"

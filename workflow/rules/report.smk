rule report:
    input:
        unpack(needs("report")),
    output:
        directory(part("report")),
    log:
        part("report") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(4000, 240),
    params:
        job=dag.job("report"),
        run=lambda wildcards, threads: dag.plan.record(),
    script:
        "../scripts/report.py"

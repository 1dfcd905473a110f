rule characters:
    input:
        unpack(needs("characters")),
    output:
        directory(part("characters")),
    log:
        part("characters") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 20),
    params:
        job=dag.job("characters"),
    script:
        "../scripts/characters.py"

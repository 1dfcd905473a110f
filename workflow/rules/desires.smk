rule find:
    input:
        unpack(needs("find")),
    output:
        directory(part("find")),
    log:
        part("find") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 20),
    params:
        job=dag.job("find"),
    script:
        "../scripts/find.py"


rule tune_judge:
    input:
        unpack(needs("tune_judge")),
    output:
        directory(part("tune_judge")),
    log:
        part("tune_judge") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(8000, 240, gpu=True),
    params:
        job=dag.job("tune_judge"),
    script:
        "../scripts/tune_judge.py"


rule judge:
    input:
        unpack(needs("judge")),
    output:
        directory(part("judge")),
    log:
        part("judge") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: dag.encoder_threads()
    resources:
        **dag.resources(4000, 120, gpu=True),
    params:
        job=dag.job("judge"),
    script:
        "../scripts/judge.py"


rule evaluate_desires:
    input:
        unpack(needs("evaluate_desires")),
    output:
        directory(part("evaluate_desires")),
    log:
        part("evaluate_desires") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 60),
    params:
        job=dag.job("evaluate_desires"),
    script:
        "../scripts/evaluate_desires.py"


rule labelling_table:
    input:
        unpack(needs("labelling_table")),
    output:
        directory(part("labelling_table")),
    log:
        part("labelling_table") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 60),
    params:
        job=dag.job("labelling_table"),
    script:
        "../scripts/labelling_table.py"

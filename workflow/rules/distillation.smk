rule tune_teacher:
    input:
        unpack(needs("tune_teacher")),
    output:
        directory(part("tune_teacher")),
    log:
        part("tune_teacher") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(12000, 240, gpu=True),
    params:
        job=dag.job("tune_teacher"),
    script:
        "../scripts/tune_teacher.py"


rule teach:
    input:
        unpack(needs("teach")),
    output:
        directory(part("teach")),
    log:
        part("teach") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(5000, 240, gpu=True),
    params:
        job=dag.job("teach"),
    script:
        "../scripts/teach.py"


rule distil:
    input:
        unpack(needs("distil")),
    output:
        directory(part("distil")),
    log:
        part("distil") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(8000, 240, gpu=True),
    params:
        job=dag.job("distil"),
    script:
        "../scripts/distil.py"

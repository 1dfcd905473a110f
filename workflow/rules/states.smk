rule tune:
    input:
        unpack(needs("tune")),
    output:
        directory(part("tune")),
    log:
        part("tune") + ".log",
    priority: 1
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(8000, 240, gpu=True),
    params:
        job=dag.job("tune"),
    script:
        "../scripts/tune.py"


rule embed:
    input:
        unpack(needs("embed")),
    output:
        directory(part("embed")),
    log:
        part("embed") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: dag.encoder_threads()
    resources:
        **dag.resources(4000, 120, gpu=True),
    params:
        job=dag.job("embed"),
    script:
        "../scripts/embed.py"


rule train:
    input:
        unpack(needs("train")),
    output:
        directory(part("train")),
    log:
        part("train") + ".log",
    conda:
        "../../envs/torch.yaml"
    resources:
        **dag.resources(4000, 60, gpu=True),
    params:
        job=dag.job("train"),
    script:
        "../scripts/train.py"


rule predict:
    input:
        unpack(needs("predict")),
    output:
        directory(part("predict")),
    log:
        part("predict") + ".log",
    conda:
        "../../envs/torch.yaml"
    resources:
        **dag.resources(4000, 20),
    params:
        job=dag.job("predict"),
    script:
        "../scripts/predict.py"


rule infer:
    input:
        unpack(needs("infer")),
    output:
        directory(part("infer")),
    log:
        part("infer") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 60),
    params:
        job=dag.job("infer"),
    script:
        "../scripts/infer.py"


rule evaluate:
    input:
        unpack(needs("evaluate")),
    output:
        directory(part("evaluate")),
    log:
        part("evaluate") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(3000, 60),
    params:
        job=dag.job("evaluate"),
    script:
        "../scripts/evaluate.py"

rule tune_reader:
    input:
        unpack(needs("tune_reader")),
    output:
        directory(part("tune_reader")),
    log:
        part("tune_reader") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(8000, 240, gpu=True),
    params:
        job=dag.job("tune_reader"),
    script:
        "../scripts/tune_reader.py"


rule read:
    input:
        unpack(needs("read")),
    output:
        directory(part("read")),
    log:
        part("read") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: dag.encoder_threads()
    resources:
        **dag.resources(4000, 120, gpu=True),
    params:
        job=dag.job("read"),
    script:
        "../scripts/read.py"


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

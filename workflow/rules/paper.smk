rule pretrain:
    input:
        unpack(needs("pretrain")),
    output:
        directory(part("pretrain")),
    log:
        part("pretrain") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(8000, 240, gpu=True),
    params:
        job=dag.job("pretrain"),
    script:
        "../scripts/pretrain.py"


rule potentials:
    input:
        unpack(needs("potentials")),
    output:
        directory(part("potentials")),
    log:
        part("potentials") + ".log",
    conda:
        "../../envs/torch.yaml"
    resources:
        **dag.resources(4000, 120),
    params:
        job=dag.job("potentials"),
    script:
        "../scripts/potentials.py"


rule baseline:
    input:
        unpack(needs("baseline")),
    output:
        directory(part("baseline")),
    log:
        part("baseline") + ".log",
    conda:
        "../../envs/torch.yaml"
    resources:
        **dag.resources(4000, 60),
    params:
        job=dag.job("baseline"),
    script:
        "../scripts/baseline.py"


rule embedding_analysis:
    input:
        unpack(needs("embedding_analysis")),
    output:
        directory(part("embedding_analysis")),
    log:
        part("embedding_analysis") + ".log",
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **dag.resources(4000, 60, gpu=True),
    params:
        job=dag.job("embedding_analysis"),
    script:
        "../scripts/embedding_analysis.py"


rule score_variants:
    input:
        unpack(needs("score_variants")),
    output:
        directory(part("score_variants")),
    log:
        part("score_variants") + ".log",
    conda:
        "../../envs/tables.yaml"
    resources:
        **dag.resources(2000, 20),
    params:
        job=dag.job("score_variants"),
    script:
        "../scripts/score_variants.py"


rule desire_features:
    input:
        unpack(needs("desire_features")),
    output:
        directory(part("desire_features")),
    log:
        part("desire_features") + ".log",
    conda:
        "../../envs/corenlp.yaml"
    resources:
        **dag.resources(dag.resolved.annotate.java_heap_mb + 1500, 120),
    params:
        job=dag.job("desire_features"),
    script:
        "../scripts/desire_features.py"


rule desire_baseline:
    input:
        unpack(needs("desire_baseline")),
    output:
        directory(part("desire_baseline")),
    log:
        part("desire_baseline") + ".log",
    conda:
        "../../envs/torch.yaml"
    resources:
        **dag.resources(4000, 120, gpu=True),
    params:
        job=dag.job("desire_baseline"),
    script:
        "../scripts/desire_baseline.py"


rule score_desire_systems:
    input:
        unpack(needs("score_desire_systems")),
    output:
        directory(part("score_desire_systems")),
    log:
        part("score_desire_systems") + ".log",
    conda:
        "../../envs/torch.yaml"
    resources:
        **dag.resources(2000, 20),
    params:
        job=dag.job("score_desire_systems"),
    script:
        "../scripts/score_desire_systems.py"

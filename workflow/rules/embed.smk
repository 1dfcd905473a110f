rule tune:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        model=model_after("pretraining"),
    output:
        model=directory(versioned("tune", "model")),
    log:
        versioned("tune", "tune.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **needs(8000, 240, gpu=True),
    params:
        variant=variant,
    script:
        "../scripts/tune.py"


rule embed:
    input:
        graphs=shard("graph"),
        model=model_after("encoder"),
    output:
        embeddings=directory(versioned("embed", "{shard}")),
    log:
        versioned("embed", "{shard}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: encoder_threads()
    resources:
        **needs(4000, 120, gpu=True),
    params:
        variant=variant,
        cache=cache("embed"),
    script:
        "../scripts/embed.py"

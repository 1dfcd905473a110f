rule train:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        embeddings=shards("embed"),
        model=model_after("encoder"),
    output:
        model=directory(versioned("train", "model")),
    log:
        versioned("train", "train.log"),
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        **needs(4000, 60, gpu=True),
    params:
        variant=variant,
    script:
        "../scripts/train.py"


rule potentials:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        embeddings=shards("embed"),
        model=made("train", "model"),
    output:
        model=directory(versioned("potentials", "model")),
    log:
        versioned("potentials", "potentials.log"),
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        **needs(4000, 120),
    params:
        variant=variant,
    script:
        "../scripts/potentials.py"


rule predict:
    input:
        graphs=shard("graph"),
        embeddings=shard("embed"),
        model=model_after("training"),
    output:
        scores=directory(versioned("predict", "{shard}")),
    log:
        versioned("predict", "{shard}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        **needs(4000, 20),
    params:
        variant=variant,
    script:
        "../scripts/predict.py"

rule train:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        embeddings=shards("embed"),
        model=result("tune", "model"),
    output:
        model=directory(result("train", "model")),
    log:
        result("train", "train.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        mem_mb=memory(4000),
    script:
        "../scripts/train.py"


rule predict:
    input:
        graphs=shard("graph"),
        embeddings=shard("embed"),
        model=trained("train"),
    output:
        scores=directory(shard("predict")),
    log:
        result("predict", "{shard}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
    script:
        "../scripts/predict.py"

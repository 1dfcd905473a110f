rule tune:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
        model=result("pretrain", "model") if plan.setup.pretrains else [],
    output:
        model=directory(result("tune", "model")),
    log:
        result("tune", "tune.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        mem_mb=memory(6000),
    script:
        "../scripts/tune.py"


rule embed:
    input:
        graphs=shard("graph"),
        model=trained("tune"),
    output:
        embeddings=directory(shard("embed")),
    log:
        result("embed", "{shard}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        mem_mb=memory(3000),
    params:
        cache=plan.cache("embed"),
    script:
        "../scripts/embed.py"

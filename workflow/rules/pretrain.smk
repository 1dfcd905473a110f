# Unlabelled stories pass through the same annotation and graph code as the input, and share its cache.
rule ingest_unlabelled:
    input:
        stories=shards("ingest"),
        corpora=corpora,
    output:
        stories=[directory(versioned("ingest_unlabelled", shard)) for shard in plan.shards],
    log:
        versioned("ingest_unlabelled", "ingest_unlabelled.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(4000, 60),
    params:
        variant=variant,
    script:
        "../scripts/ingest_unlabelled.py"


use rule annotate as annotate_unlabelled with:
    input:
        stories=shard("ingest_unlabelled"),
    output:
        annotations=directory(versioned("annotate_unlabelled", "{shard}")),
    log:
        versioned("annotate_unlabelled", "{shard}.log"),


use rule graph as graph_unlabelled with:
    input:
        stories=shard("ingest_unlabelled"),
        annotations=shard("annotate_unlabelled"),
    output:
        graphs=directory(versioned("graph_unlabelled", "{shard}")),
    log:
        versioned("graph_unlabelled", "{shard}.log"),


rule teacher:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
    output:
        model=directory(versioned("teacher", "model")),
    log:
        versioned("teacher", "teacher.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **needs(12000, 240, gpu=True),
    params:
        variant=variant,
    script:
        "../scripts/teacher.py"


rule teach:
    input:
        graphs=shard("graph_unlabelled"),
        model=made("teacher", "model"),
    output:
        scores=directory(versioned("teach", "{shard}")),
    log:
        versioned("teach", "{shard}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **needs(5000, 240, gpu=True),
    params:
        variant=variant,
        cache=cache("teach"),
    script:
        "../scripts/teach.py"


rule pretrain:
    input:
        graphs=shards("graph_unlabelled"),
        scores=taught,
        teachers=teachers,
    output:
        model=directory(versioned("pretrain", "model")),
    log:
        versioned("pretrain", "pretrain.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **needs(8000, 240, gpu=True),
    params:
        variant=variant,
    script:
        "../scripts/pretrain.py"


rule pretrain_masking:
    input:
        stories=shards("ingest"),
        graphs=shards("graph_unlabelled"),
    output:
        model=directory(versioned("pretrain_masking", "model")),
    log:
        versioned("pretrain_masking", "pretrain_masking.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        **needs(8000, 240, gpu=True),
    params:
        variant=variant,
    script:
        "../scripts/pretrain_unsupervised.py"


use rule pretrain_masking as pretrain_link with:
    output:
        model=directory(versioned("pretrain_link", "model")),
    log:
        versioned("pretrain_link", "pretrain_link.log"),


use rule pretrain_masking as pretrain_sentiment with:
    output:
        model=directory(versioned("pretrain_sentiment", "model")),
    log:
        versioned("pretrain_sentiment", "pretrain_sentiment.log"),

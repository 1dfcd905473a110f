# Unlabelled stories pass through the same annotation and graph code as the input, and share its cache.
rule ingest_unlabelled:
    input:
        stories=shards("ingest"),
        corpora=rules.ingest.input.corpora,
    output:
        stories=map(directory, shards("ingest_unlabelled")),
    log:
        result("ingest_unlabelled", "ingest.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
    script:
        "../scripts/ingest_unlabelled.py"


use rule annotate as annotate_unlabelled with:
    input:
        stories=shard("ingest_unlabelled"),
    output:
        annotations=directory(shard("annotate_unlabelled")),
    log:
        result("annotate_unlabelled", "{shard}.log"),


use rule graph as graph_unlabelled with:
    input:
        stories=shard("ingest_unlabelled"),
        annotations=shard("annotate_unlabelled"),
    output:
        graphs=directory(shard("graph_unlabelled")),
    log:
        result("graph_unlabelled", "{shard}.log"),


rule teacher:
    input:
        stories=shards("ingest"),
        graphs=shards("graph"),
    output:
        model=directory(result("teacher", "model")),
    log:
        result("teacher", "teacher.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        mem_mb=memory(8000),
    script:
        "../scripts/teacher.py"


rule teach:
    input:
        graphs=shard("graph_unlabelled"),
        model=rules.teacher.output.model,
    output:
        scores=directory(shard("teach")),
    log:
        result("teach", "{shard}.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        mem_mb=memory(5000),
    params:
        cache=plan.cache("teach"),
    script:
        "../scripts/teach.py"


rule pretrain:
    input:
        graphs=shards("graph_unlabelled"),
        scores=shards("teach"),
        model=rules.teacher.output.model,
    output:
        model=directory(result("pretrain", "model")),
    log:
        result("pretrain", "pretrain.log"),
    conda:
        "../../envs/torch.yaml"
    threads: MAX_THREADS
    resources:
        mem_mb=memory(6000),
    script:
        "../scripts/pretrain.py"

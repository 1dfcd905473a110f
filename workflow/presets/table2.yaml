# Our version of Table 2 of Lee et al. (2021), for the target `experiments`. The encoder is never tuned on the
# labels, so it favours no variant, and every seed trains on cached embeddings.
graph:
  connectives: resources/connectives.yaml
network: {graph_layers: 2}
encoder: {reading: story, window_tokens: 192}
pretrain:
  input: [corpus:rocstories]
  stories: 3000
tune:
  start: scratch
  epochs: 0
train:
  epochs: 12
  learning_rate: 1.5e-3
infer:
  disable: [motive_implies_need]
  transition_weight: 0
experiments:
  embeddings: [graph, link pre-training]
  variants:
    random: {baseline: random}
    most frequent: {baseline: frequent, seeds: [0]}
    TF-IDF: {baseline: tfidf, settings: {train: {learning_rate: 5.0e-3}}}
    no graph: {settings: {network: {graph_layers: 0}}}
    label correlation: {presets: lc}
    graph: {}
    no discourse edges:
      settings: {graph: {without_relations: [BEFORE, AFTER, SYNC, REASON, RESULT, CONTRAST]}}
    no CNEXT: {settings: {graph: {without_relations: [CNEXT]}}}
    masking: {settings: {pretrain: {objective: masking}}}
    link pre-training: {settings: {pretrain: {objective: link}}}
    sentiment pre-training: {settings: {pretrain: {objective: sentiment}}}
    graph at 0.5: {settings: {infer: {threshold: 0.5}}}
    IL at 0.5: {presets: il}
    IL+ST at 0.5: {presets: il-st}
    IL: {presets: il, settings: {infer: {threshold: tuned}}}
    IL+ST: {presets: il-st, settings: {infer: {threshold: tuned}}}
    IL+ST by hinge loss:
      presets: il-st
      settings: {potentials: {training: hinge, epochs: 3}, infer: {threshold: tuned}}
    our rules and transitions: {settings: {infer: {disable: [], transition_weight: 0.1}}}

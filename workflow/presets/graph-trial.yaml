# For the target `experiments`, after shipped.yaml: does the graph, or inference, help the default design?
# Every network starts afresh on the same cached vectors, from an encoder that is tuned with none of them.
pretrain: {objective: none}
tune: {epochs: 0}
# No stored network has this size, so none is inherited.
network: {hidden: 320}
train: {epochs: 8, learning_rate: 1.5e-3, patience: 8, calibrate: none}
experiments:
  variants:
    no graph: {}
    graph: {settings: {network: {graph_layers: 2}}}
    no graph, transitions: {settings: {infer: {transition_weight: 0.1}}}

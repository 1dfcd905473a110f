# The recipe of Lee et al. (2021), trained end to end. It needs a GPU.
graph:
  connectives: resources/connectives.yaml
encoder:
  reading: node
  window_tokens: 160
  pooled_layers: 1
  adapter_rank: 0
network:
  design: paper
  hidden: 128
  graph_layers: 2
  bases: 0
# Set pretrain.objective to masking, link or sentiment for ENG+Mask, ENG+Link or ENG+Sent.
pretrain:
  input: [corpus:rocstories]
  stories: 90000
  epochs: 100
  patience: 100
  learning_rate: 1.0e-4
  batch_size: 256
  accumulate: 64
  optimizer: roberta
tune:
  start: scratch
  # The paper searches 2e-3, 2e-4, 2e-5 and 2e-6, and gives no batch size or limit on epochs.
  learning_rate: 2.0e-5
  warm_up: 5000
  patience: 10
  epochs: 50
  batch_size: 8
  accumulate: 2
train:
  epochs: 0
infer:
  threshold: 0.5
  disable: [motive_implies_need]
  transition_weight: 0

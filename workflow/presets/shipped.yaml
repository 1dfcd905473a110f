# Trains the shipped model of needs, motives and emotions. The corpora and the model of version 0.2.0 lie
# under data/; see docs/model-card.md.
input: [data/storycommonsense/stories.csv, data/passages/states.csv]
model: data/model-0.2.0
encoder:
  reading: mentions
  window_tokens: 256
  adapter_rank: 16
  adapter_layers: 8
  adapter_modules: query|key|value|dense
  dropout: 0
network: {graph_layers: 0}
pretrain:
  objective: rehearsal
  input: [data/rocstories/rocstories.csv]
  stories: 8000
  epochs: 2
tune: {epochs: 4, learning_rate: 5.0e-4, batch_size: 16, patience: 4}
train: {epochs: 0, calibrate: cued}

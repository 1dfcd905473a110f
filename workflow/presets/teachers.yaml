# Trains a model for short stories like that of version 0.2.0, from public encoders alone.
graph:
  connectives: resources/connectives.yaml
teacher:
  encoder: {adapter_rank: 16, adapter_layers: 24, adapter_modules: query|key|value|dense}
  tune: {epochs: 3, learning_rate: 6.0e-4, batch_size: 32}
  others:
    - {encoder: {pooled_layers: 8}, tune: {seed: 1}}
    - {encoder: {layers: 21}, tune: {seed: 2}}
    - encoder: &deberta
        name: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli
        revision: b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7
        adapter_modules: query_proj|key_proj|value_proj|dense
        # Its top layers know little but entailment.
        layers: 18
      tune: {seed: 3}
    - {encoder: {<<: *deberta, layers: 16}, tune: {seed: 4}}
network: {graph_layers: 2}
encoder:
  reading: story
  window_tokens: 192
  adapter_rank: 16
  adapter_layers: 8
  adapter_modules: query|key|value|dense
  dropout: 0
pretrain:
  objective: teacher
  input: [corpus:rocstories]
  stories: 20000
  learning_rate: 9.0e-4
  batch_size: 16
# Tuning on the labels afterwards made it worse on validation.
tune: {start: scratch, epochs: 0}
train: {epochs: 0}

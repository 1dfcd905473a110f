# yaml-language-server: $schema=workflow/schemas/config.schema.json
#
# Every setting, with its default. A file given to `--config` (storymind) or `--configfile` (snakemake)
# needs only the settings that it changes. Paths that start with `resources/` are bundled with
# storymind; other paths are relative to the working folder.

# Files, folders, or `corpus:NAME` for one of the corpora below.
input: [resources/sample/stories.csv]
# Where the final tables, the report and a trained model are put.
output: results/latest
# The model that is applied, or that training starts from.
model: resources/model
# `train` fits a model to the input's labels and applies it; `evaluate` and `analyze` apply `model`.
# Only `analyze` accepts an input without labels.
mode: train
# What `train` fits: `states` to a states table, or `desires` to a table in DesireDB's form.
learn: states
# Pieces that the input is cut into, each a job of its own. `auto`: one for every 20 MB of input.
shards: auto
# `auto` takes CUDA when there is a GPU that this PyTorch can use.
device: auto
# The encoder's arithmetic. `auto` takes bfloat16 where the processor has it, int8 on other x86 processors,
# and float32 elsewhere. With int8, training is in float32.
precision: auto

# A corpus with no `path` is downloaded from its `url` into the user's cache folder.
corpora:
  storycommonsense:
    path: null
    url: https://uwnlp.github.io/storycommonsense/data/storycommonsense_data.zip
    sha256: null
  rocstories:
    path: null
    # The authors send the address on request: https://cs.rochester.edu/nlp/rocstories
    url: null
    sha256: null
  desiredb:
    path: null
    url: https://raw.githubusercontent.com/ra-elahe/DesireDB/85bf7dffa1325120e8178d9c74b2974326485076/DesireDB.csv
    sha256: 8516e66e951f1c20b9d32da1cf501a4940a46b454cbff2ce0443f65485906e10
  # Only `compare_desires` needs these two. WordNet's path is the archive, or the folder with data.noun.
  wordnet:
    path: null
    url: https://wordnetcode.princeton.edu/3.0/WNdb-3.0.tar.gz
    sha256: null
  connotation:
    path: null
    url: https://www3.cs.stonybrook.edu/~ychoi/connotation/data/connotation_lexicon_a.0.1.csv
    sha256: null

ingest:
  # For a table of texts, when its sheet or columns cannot be told. `text_column` may be a list.
  sheet: null
  text_column: null
  id_column: null
  # A table with a row for each file or story, whose other columns are carried through.
  metadata: null
  # Only the first so many stories are read.
  limit: null
  # The label sets that training uses.
  labels: resources/labels.yaml
  # Train on these columns only. A column that `labels` lacks gets the labels found in it.
  label_columns: []
  # In the StoryCommonsense archive, the rating of an emotion that a rater did not select:
  # 0 in the code of Lee et al., 1 in the corpus's README. A mean of 2 makes the emotion active.
  unselected_emotion_rating: 0
  # Reads `pretrain.input` instead, less the stories of `input`. Pre-training sets it for its own jobs.
  for_pretraining: false

layout:
  # Makes each chapter a story with a cast of its own, as in a book of tales.
  collection: false

annotate:
  # CoreNLP's coreference, as a vote on whom a pronoun means: none, fastneural, statistical or neural.
  coreference: none
  # Long text is annotated in windows of about this many tokens: coreference is quadratic in length.
  window_tokens: 400
  # A longer sentence is cut into pieces, unless the input gave the sentences.
  max_sentence_tokens: 120
  java_heap_mb: 3500
  # For one window. A story that takes longer goes to `skipped`.
  time_limit_seconds: 120

# What the target `train_characters` trains; see docs/characters.md.
characters:
  # Each has a `path`, and the number of `lessons` (of about 1,000 words) that it gives to an epoch.
  corpora: []
  # An encoder of BERT's form. The settings are as in `encoder` below.
  encoder:
    name: FacebookAI/roberta-base
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    window_tokens: 448
    adapter_rank: 32
    adapter_layers: 6
    adapter_modules: query|key|value|dense
  # As `tune` below.
  tune:
    start: model
    epochs: 4
    learning_rate: 3.0e-4
    batch_size: 2
    accumulate: 2
    patience: 4
    seed: 0

graph:
  # A file of discourse relations and their connectives, like resources/connectives.yaml.
  # `model` takes those that `model` was trained with.
  connectives: model
  # Titles, and nouns for people and animals.
  people: resources/people.yaml
  # Your corrections to the cast; see docs/characters.md.
  aliases: null
  # Relations to leave out of the graph, such as [CNEXT].
  without_relations: []

encoder:
  # A Hugging Face name or a folder. A model keeps the encoder that it was trained with, and so does
  # training that starts from it, unless you change more here than `window_tokens` and `dropout`.
  name: FacebookAI/roberta-base
  revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  # `mentions` reads the plain text once, and pools where a character is mentioned or speaks. `story` writes
  # the characters' names after each sentence. `node` is the paper's: an input for each node and task.
  reading: mentions
  # Tokens in one pass. Longer stories are read in several windows.
  window_tokens: 256
  # Only this many of its layers are used, from the bottom. `null` uses all.
  layers: null
  dropout: 0.1
  # Token vectors are the mean of this many top layers.
  pooled_layers: 4
  # LoRA: its rank, how many top layers get it, and a pattern for the names of their matrices.
  # Rank 0 trains all of the encoder.
  adapter_rank: 8
  adapter_layers: 8
  adapter_modules: query|value|intermediate\.dense

network:
  # `shared`: one R-GCN for all tasks, with residual connections and reversed edges. `paper`: equation 1.
  design: shared
  hidden: 256
  # R-GCN layers; 0 ignores the graph's edges. `auto` takes as many as `model` has. The shipped one has none,
  # which was better on validation; then `auto` is 2 if you change the relations, pre-train the graph, or
  # compare variants.
  graph_layers: auto
  # The relations' matrices are mixtures of this many; with 0, each relation has its own.
  bases: 4
  dropout: 0.1
  # Mixes the logits by a learnt matrix, as the LC baseline does.
  label_correlation: false

# Training on unlabelled stories, before `tune`.
pretrain:
  # `none`; the paper's `masking`, `link` or `sentiment`; or `teacher`: imitate the probabilities of larger
  # models that are first tuned on the labels. `rehearsal` is no step of its own: `tune` also imitates `model`
  # on these stories, `epochs` times in all, and so forgets less.
  objective: none
  # Files, folders or corpora, as for `input`. Stories of the labelled input are left out.
  input: []
  # At most this many of them are used.
  stories: 5000
  epochs: 1
  learning_rate: 8.0e-4
  batch_size: 8
  patience: 2
  seed: 0

# The larger model of `pretrain.objective: teacher`. Its settings are those of `encoder` and `tune`.
teacher:
  encoder:
    name: FacebookAI/roberta-large
    revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
    window_tokens: 192
    pooled_layers: 4
    adapter_rank: 8
    adapter_layers: 14
    adapter_modules: query|value|intermediate\.dense
  tune:
    epochs: 3
    learning_rate: 5.0e-4
    batch_size: 8
    patience: 2
    seed: 0
  # Further teachers, each as its changes to the settings above. Their probabilities are averaged.
  others: []

# Joint training of the encoder's adapter, the R-GCN and the heads.
tune:
  # `model` starts from the weights of `model` where they fit the settings above; `scratch` never does.
  start: model
  # With 0 the encoder stays as it starts.
  epochs: 3
  learning_rate: 2.0e-4
  batch_size: 8
  # Stop after this many epochs with no better validation score.
  patience: 2
  seed: 0
  # Any section with `epochs` takes the next four settings too, with these defaults.
  checkpoint_seconds: 60
  # A batch is read in this many parts, whose gradients add up.
  accumulate: 1
  # The learning rate rises for this share of the steps, or from 1 for this many, and then falls to zero.
  warm_up: 0.06
  # `adam` (AdamW), `roberta` (AdamW with betas of 0.9 and 0.98 and an epsilon of 1e-6), or `sgd`.
  optimizer: adam

# Further training of the R-GCN and the heads on the cached node vectors.
train:
  epochs: 20
  learning_rate: 1.0e-4
  batch_size: 32
  patience: 3
  seed: 0
  # Then scales the probabilities to fit the validation stories: `all`, those that are `cued`, or `none`.
  calibrate: none

# Neural potentials for states and transitions, which inference uses if the model has them.
potentials:
  # `none`, `local` (local normalisation) or `hinge` (the structured hinge loss, under the rules of `infer`).
  training: none
  hidden: 128
  epochs: 20
  learning_rate: 1.0e-3
  batch_size: 16
  patience: 5
  seed: 0

infer:
  # `auto` takes Gurobi wherever its licence admits the problem, and HiGHS elsewhere.
  solver: auto
  rules: resources/rules.txt
  # Optional rules of that file to put in force, and other rules of it to suspend.
  enable: []
  disable: []
  # How much the learnt transitions between a character's states count. `auto` is 1 for a model with neural
  # potentials, and 0 for any other, whose table of transitions did not help on validation.
  transition_weight: auto
  # `tuned` is each task's threshold from validation; a number sets all of them.
  threshold: tuned
  # For one integer program. Past it, the best labelling found is used, and the report says so.
  time_limit_seconds: 30

# What the target `experiments` compares; see docs/experiments.md.
experiments:
  # Each sets the seed of `tune`, `train` and `potentials`.
  seeds: [0, 1, 2]
  # By name. A variant may have `presets`, `settings` to change, its own `seeds`, or be a `baseline`:
  # random, frequent or tfidf.
  variants: {}
  # The variants whose embeddings are analysed.
  embeddings: []

desires:
  # The words that state a desire.
  patterns: resources/desires.yaml
  # Whether `export_desires` keeps only first-person desires in the past tense, as DesireDB does.
  export_first_person_past: false
  # A three-way entailment model, for training. The first five settings are as in `encoder`.
  encoder:
    name: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
    revision: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    adapter_rank: 8
    adapter_layers: 8
    adapter_modules: query_proj|value_proj|intermediate\.dense
    # It reads this many sentences before a desire and five after it, in at most `max_tokens`.
    sentences_before: 1
    max_tokens: 320
  # As `tune` above.
  tune:
    start: model
    epochs: 2
    learning_rate: 2.0e-4
    batch_size: 8
    patience: 2
    seed: 0

# The papers' systems in `compare_desires`.
baselines:
  markers: resources/markers.yaml
  # `vader`, or `corenlp` as in the paper, which needs a slow constituency parse.
  sentiment: vader
  # Stands in for Skip-Thought vectors, and its word vectors for those of Google News.
  sentence_encoder:
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  # For the neural ones.
  train:
    epochs: 10
    learning_rate: 1.0e-3
    batch_size: 48
    patience: 3
    seed: 0

report:
  title: storymind report
  # With false, the tables and the report hold no text, no names and no carried columns.
  text: true

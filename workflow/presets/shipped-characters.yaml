# Trains the shipped model of characters from the public encoder alone. The corpora lie under data/.
characters:
  corpora:
    - {path: data/litbank, lessons: 200}
    - {path: data/pdnc, lessons: 300}
    - {path: data/passages, lessons: 70}
    - {path: data/storycommonsense/stories.csv, lessons: 30}
  tune: {start: scratch, epochs: 8, learning_rate: 5.0e-4, patience: 8}

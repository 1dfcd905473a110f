# What each report says of the shipped models. The method is in docs/model-card.md and docs/desires.md.
states: >-
  On five-sentence everyday stories with their characters given, the labels agree with crowd workers' at an F1 of
  64 for emotions, 50 for needs and 40 for motives, out of 100. So many single labels are wrong, and patterns over
  many sentences are safer. On novels and interviews the labels are unmeasured, and a pronoun often goes to the
  wrong character.
desires: >-
  On blog stories, fulfilled and unfulfilled desires are told apart at an F1 of 86. An outcome is looked for only
  in the next five sentences.

# What each report says of the shipped models. The method is in docs/model-card.md and docs/desires.md.
states: >-
  On passages of novels, tales and blogs, the labels agree with a language model's careful reading at an F1 of 47
  for emotions, 45 for needs and 38 for motives, out of 100. So many single labels are wrong, and patterns over many
  sentences are safer. Interviews are unmeasured, and about one row in five of a novel has the wrong character.
desires: >-
  On blog stories, fulfilled and unfulfilled desires are told apart at an F1 of 86. An outcome is looked for only
  in the next five sentences.

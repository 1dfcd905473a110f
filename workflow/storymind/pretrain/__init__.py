"""Training on unlabelled stories: by a teacher, and in the three ways of Lee et al. (2021, section 3.5)."""

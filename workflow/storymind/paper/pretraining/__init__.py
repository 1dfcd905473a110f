"""The three pre-trainings of Lee et al. (2021, section 3.5)."""

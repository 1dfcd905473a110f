"""Stage 3: the entity-based narrative graph of each story."""

"""The entity-based narrative graph of each story."""

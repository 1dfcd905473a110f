"""Variants of the recipe side by side: baselines, the analysis of embeddings, and their table and page."""

"""Needs, motives and emotions: the model, its training, inference and scores."""

"""Sentences, tokens, names and dependencies, from Stanford CoreNLP."""

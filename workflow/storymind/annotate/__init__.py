"""Stage 2: sentences, tokens, names, dependencies and coreference, from Stanford CoreNLP."""

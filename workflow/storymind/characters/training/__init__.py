"""Trains the model that finds mentions, links them and gives quotations their speakers."""

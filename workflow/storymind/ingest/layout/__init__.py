"""A story's layout: its chapters, paragraphs and turns of speech, and what is no part of it."""

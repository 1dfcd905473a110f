"""Stage 1: users' files and public corpora become one typed table of stories."""

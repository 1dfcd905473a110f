"""Users' files and public corpora become one typed table of stories."""

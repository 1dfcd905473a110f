"""Who is who, and who speaks."""

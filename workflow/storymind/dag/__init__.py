"""What the Snakefile and its scripts need from the library: paths, checks and logs."""

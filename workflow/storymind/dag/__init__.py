"""What Snakemake needs: fingerprints, jobs, the launch, the lock, publishing and cleaning."""

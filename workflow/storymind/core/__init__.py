"""What every stage stands on: records, storage, files, errors, and the `Stage` type."""

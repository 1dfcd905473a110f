"""The output tables, the report and the record of a run."""

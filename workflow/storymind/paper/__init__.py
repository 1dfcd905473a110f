"""All that exists only to rerun the papers. No product stage imports it."""

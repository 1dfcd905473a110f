"""The two papers' systems for desire fulfilment, and their comparison with ours."""

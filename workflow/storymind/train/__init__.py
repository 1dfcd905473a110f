"""Fitting the encoder's adapter, the graph network, thresholds and transitions."""

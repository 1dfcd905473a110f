"""The node encoder, the graph network, and the files that a trained model is kept in."""

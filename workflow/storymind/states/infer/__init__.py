"""MAP inference over the heads' scores, as an integer program."""

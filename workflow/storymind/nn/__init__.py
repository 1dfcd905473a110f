"""What all networks share: the backbone, the runtime, the training loop, and applying a stored model."""

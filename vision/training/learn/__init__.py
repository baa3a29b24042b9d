"""Fine-tunes a models folder on a few labelled photos of one set."""

"""A simulated player who knows the true round, and does only what the page prompts."""

"""The adviser on the pages: hints after a round, and the practice deal."""

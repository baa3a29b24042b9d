"""Where the tiles are and what they show. Knows faces, and nothing of rounds or players."""

"""The games, kept in one SQLite file. Every function here takes the connection of an open transaction."""

"""The light page for a phone at the table."""

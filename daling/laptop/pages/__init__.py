"""The pages that navigation.py lists. Each is a function of a `Visit`."""

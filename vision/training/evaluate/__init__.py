"""Measures weights on rendered rounds."""

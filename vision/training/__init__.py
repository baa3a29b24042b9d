"""Rendering, training, export and measurement of the shipped models. Private."""

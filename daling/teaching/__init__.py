"""Labelled photos for teaching the models: from recorded rounds, and from the editor."""

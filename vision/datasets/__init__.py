"""Labelled photos in Ultralytics' oriented-box layout: reading, writing, and scoring weights on them."""

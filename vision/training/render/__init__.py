"""A seeded renderer of tiles and tables. Lengths are in tile widths, colours RGB from 0 to 255."""

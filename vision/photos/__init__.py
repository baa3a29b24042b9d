"""Files, arrays and Pillow images to upright pixels, with their formats and limits."""

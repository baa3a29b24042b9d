"""The networks in torch, and their training, export and calibration."""

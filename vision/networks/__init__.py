"""The ONNX networks, and the encodings that they share with training."""

"""Writing a model as ONNX: tracing, quantising and checking."""

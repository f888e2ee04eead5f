"""Plain PyTorch modules, and how they are saved and loaded."""

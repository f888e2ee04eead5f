"""Correcting text with a trained model. Imports neither Lightning nor Hydra."""

"""Comparing runs: a ranked table, an HTML page and a W&B dashboard."""

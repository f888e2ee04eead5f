"""Scores and the search for a threshold."""

"""Labelling whole texts, on the framework that spelling uses. No spelling code imports this."""

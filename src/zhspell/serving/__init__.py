"""Correcting over HTTP: the JSON endpoint, shared batches and the page."""

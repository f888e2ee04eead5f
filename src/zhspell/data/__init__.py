"""Readers, public sets, error synthesis and batching."""

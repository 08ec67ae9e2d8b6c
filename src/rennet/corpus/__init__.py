"""Parallel text: reading, cleaning, splitting, vocabularies and batches."""

"""Translating a file so that only its text changes."""

"""Whole jobs, from data to a finished folder."""

"""Parallel text: reading, cleaning, splitting and inspecting it."""

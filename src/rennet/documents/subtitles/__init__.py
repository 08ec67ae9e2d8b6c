"""Subtitles. A format's module finds the cues, and `cues.py` translates them."""

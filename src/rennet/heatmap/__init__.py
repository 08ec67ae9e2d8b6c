"""Attention as a picture: in a file, a page, a notebook or the terminal."""

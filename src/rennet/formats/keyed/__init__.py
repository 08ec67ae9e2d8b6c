"""Catalogues in one language, in which each text has a key. One module reads each format."""

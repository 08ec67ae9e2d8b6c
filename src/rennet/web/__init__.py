"""A model as a web page that needs no server. The JavaScript in `static/` mirrors the Python."""

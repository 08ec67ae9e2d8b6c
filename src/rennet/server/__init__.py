"""The HTTP interface to one or several models, and the page that looks inside them."""

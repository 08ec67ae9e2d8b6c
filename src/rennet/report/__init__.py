"""Self-contained pages about a training, or about several side by side."""

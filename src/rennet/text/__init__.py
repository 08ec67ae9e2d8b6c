"""The text around the model: sentences, protected spans, casing and copies."""

"""From text to sentences, batches, search and text again."""

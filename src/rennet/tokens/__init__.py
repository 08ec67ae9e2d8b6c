"""Text as numbered pieces: vocabularies, reserved symbols, and links between words."""

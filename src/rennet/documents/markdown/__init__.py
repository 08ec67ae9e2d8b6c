"""Markdown: CommonMark with GitHub's tables, as markdown-it-py reads it."""

"""A program's messages. What has a translation is kept, and the rest is filled."""

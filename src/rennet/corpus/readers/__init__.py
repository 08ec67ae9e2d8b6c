"""A reader for each format. Each gives a `Part`, whose rows are read when they are asked for."""

"""The look of the book's plots, its county map, and its interactive figures."""

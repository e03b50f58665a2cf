"""Cells to a table. docs/files.md gives the principles."""

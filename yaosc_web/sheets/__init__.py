"""Importing characters and book lists, from a file's bytes to the preview and the saved rows."""

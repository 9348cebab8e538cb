"""One typed function for each thing that a person can do. See `table` for the one way to write."""

"""One typed function for each thing that a person can do with a project."""

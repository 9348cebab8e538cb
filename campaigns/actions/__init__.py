"""One typed function for each thing that a person can do. Every one of them writes through `writer.py`."""

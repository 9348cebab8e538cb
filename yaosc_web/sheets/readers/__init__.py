"""Turn uploaded files into characters and texts. Bytes in, plain data out: nothing here knows of Django."""

"""The API. An endpoint reads the request, calls one action or query, and replies."""

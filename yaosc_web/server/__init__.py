"""The HTTP server behind `serve`. Whatever waits for a visitor waits on the event loop, and never holds a thread."""

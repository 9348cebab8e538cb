"""What a research roll means. Pure functions, with no Django."""

"""Exact odds of a research project, worked out from the chances that each method declares."""

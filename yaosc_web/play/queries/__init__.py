"""Reads that join both apps."""

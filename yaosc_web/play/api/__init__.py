"""The endpoints that join both apps."""

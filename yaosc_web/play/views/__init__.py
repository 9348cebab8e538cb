"""The pages that join both apps."""

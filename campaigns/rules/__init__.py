"""What study, lessons, checks and time mean. Pure functions, with no Django."""

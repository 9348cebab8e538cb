"""The public odds calculator, behind its throttle."""

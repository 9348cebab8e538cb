"""What joins both apps: a character's options, the home page, the dashboard, the log and the recap."""

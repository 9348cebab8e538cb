"""Files that leave the server and come back: a whole campaign, a project's design, and the log as a table."""

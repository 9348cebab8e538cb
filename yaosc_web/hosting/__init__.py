"""What it takes to run the site: start-up, request limits, logs, backups."""

"""The host's page: a check of the set-up, links for accounts, and backups. It shows nothing of any campaign."""

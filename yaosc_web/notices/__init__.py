"""Telling the table what happened, outside the site: the outbox and Discord."""

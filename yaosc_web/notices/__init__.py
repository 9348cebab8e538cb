"""Telling the table what happened, outside the site. Each way of doing so has a folder."""

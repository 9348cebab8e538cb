"""Telling a campaign's members what happened, outside the site. Each channel has a folder."""

"""Discord: a campaign's news in its channel."""

"""The kinds of entry that this app writes. Importing a module registers its kinds."""

from campaigns.entries import learning, sheets, tidying, time, undo

__all__ = ["learning", "sheets", "tidying", "time", "undo"]

"""The kinds of entry that this app writes. Importing a module registers its kinds."""

from campaigns.entries import learning, sheets, time, undo

__all__ = ["learning", "sheets", "time", "undo"]

"""The kinds of entry that this app writes. Importing a module registers its kinds."""

from campaigns.entries import learning, logins, private, rewards, sheets, tabs, tidying, time, undo, work

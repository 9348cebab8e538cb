"""The kinds of entry that this app writes. Importing a module registers its kinds."""

from research.entries import requests, rolls, running

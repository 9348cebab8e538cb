"""Reads a page as text."""

import html

from django.utils.html import strip_tags


def words(markup):
    return " ".join(html.unescape(strip_tags(markup)).split())

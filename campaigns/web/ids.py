"""`<id:…>` in a URL."""

from django.urls import register_converter
from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """A number that every database can hold. A longer one is simply not found."""

    regex = "[0-9]{1,18}"


register_converter(IdConverter, "id")

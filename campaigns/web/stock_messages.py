"""The site's own wording of Django's and the REST framework's validation errors.

A page puts the field's label before each, and the API gives it under the field's name. A field may still have its own.
"""

from typing import Any

from django import forms
from django.core import validators
from django.db import models
from rest_framework import serializers

EMPTY = "Fill this in."
WHOLE_NUMBER = "Give a whole number."
CHOICE = "Choose one of those that are offered."
EMAIL = "Give an email address, such as ada@example.com."
NO_FILE = "Choose a file."
LIST = "Give a list."
RANGE = {"min_value": "Give {min_value:,} or more.", "max_value": "Give {max_value:,} or less."}
NUMBER = RANGE | {"max_string_length": "This number has too many digits."}
TOO_LONG, TOO_FINE = NUMBER["max_string_length"], "This number has too many decimal places."
DIGITS = {"max_digits": TOO_LONG, "max_whole_digits": TOO_LONG, "max_decimal_places": TOO_FINE}
ITEMS = {
    "not_a_list": LIST,
    "empty": "List at least one.",
    "min_length": "List at least {min_length:,}.",
    "max_length": "List at most {max_length:,}.",
}

BY_VALIDATOR: dict[Any, str] = {
    validators.MinValueValidator: "Give %(limit_value)s or more.",
    validators.MaxValueValidator: "Give %(limit_value)s or less.",
    validators.MinLengthValidator: "Use at least %(limit_value)s characters.",
    validators.MaxLengthValidator: "Use at most %(limit_value)s characters. This has %(show_value)s.",
    validators.ProhibitNullCharactersValidator: "This holds a NUL character, which is not text. Take it out.",
    validators.EmailValidator: EMAIL,
}
BY_FIELD: dict[Any, dict[str, str]] = {
    forms.Field: {"required": EMPTY},
    forms.IntegerField: {"invalid": WHOLE_NUMBER},
    forms.DecimalField: {"invalid": "Give a number."},
    forms.ChoiceField: {"required": "Choose one.", "invalid_choice": CHOICE},
    forms.MultipleChoiceField: {"required": "Tick at least one.", "invalid_choice": CHOICE, "invalid_list": LIST},
    forms.TimeField: {"invalid": "Give a time, such as 18:30."},
    models.Field: {"blank": EMPTY, "null": EMPTY, "invalid_choice": CHOICE},
    models.IntegerField: {"invalid": WHOLE_NUMBER},
    serializers.Field: {"required": "This is missing.", "null": "Give a value, and not null."},
    serializers.BooleanField: {"invalid": "Give true or false."},
    serializers.CharField: {
        "invalid": "Give text.",
        "blank": EMPTY,
        "min_length": "Use at least {min_length:,} characters.",
        "max_length": "Use at most {max_length:,} characters.",
    },
    serializers.RegexField: {"invalid": "This is not in the form that the API's reference gives."},
    serializers.EmailField: {"invalid": EMAIL},
    serializers.URLField: {"invalid": "Give a whole address, starting with https://."},
    serializers.IntegerField: NUMBER | {"invalid": WHOLE_NUMBER},
    serializers.FloatField: NUMBER | {"invalid": "Give a number.", "overflow": TOO_LONG},
    serializers.DecimalField: NUMBER | DIGITS | {"invalid": "Give a number."},
    serializers.ChoiceField: {"invalid_choice": "Choose one of the values that the API's reference lists."},
    serializers.FileField: {
        "required": NO_FILE,
        "invalid": "Send the file as multipart form data.",
        "empty": "The file is empty.",
        "max_length": "Give the file a name of at most {max_length:,} characters.",
    },
    serializers.ListField: ITEMS,
    serializers.ListSerializer: ITEMS,
    serializers.DictField: {"not_a_dict": "Give a JSON object."},
    serializers.Serializer: {"invalid": "Give a JSON object."},
}


def reword() -> None:
    """Replace the defaults. A field copies them when it is made, so call this before any form is imported."""
    for validator, message in BY_VALIDATOR.items():
        validator.message = message
    validators.DecimalValidator.messages = {"invalid": "Give a number.", **DIGITS}
    for field, messages in BY_FIELD.items():
        field.default_error_messages = vars(field).get("default_error_messages", {}) | messages

"""The API's JSON, limited to what a database can store and a reply can quote."""

from collections.abc import Mapping
from json import detect_encoding
from typing import IO, Any

from rest_framework import parsers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.utils import json

from campaigns.files import too_many_values
from campaigns.rules.sizes import NOT_TEXT
from research.rules.rows import MOST_ROWS

MAX_DEPTH = 20
MAX_VALUES = 20_000


def _check(value: Any, field: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ValidationError({field: [f"Values may be nested at most {MAX_DEPTH} deep."]})
    if isinstance(value, str) and NOT_TEXT.search(value):
        raise ValidationError({field: ["Text may not hold a NUL character or half of a surrogate pair."]})
    if isinstance(value, dict):
        for name, item in value.items():
            _check(name, field, depth + 1)
            _check(item, field if depth else name, depth + 1)
    elif isinstance(value, list):
        for item in value:
            _check(item, field, depth + 1)


class JSONParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            body = stream.read()
            text = body.decode(detect_encoding(body), "surrogatepass")
            if too_many_values(text, MAX_VALUES):
                raise ParseError(
                    f"The JSON may hold at most {MAX_VALUES:,} values. Its lists have lower limits of their own: "
                    f"a table of outcomes, for one, has at most {MOST_ROWS} rows."
                )
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body is not valid JSON: {error}") from error
        if not isinstance(data, dict):
            raise ParseError("The body must be a JSON object.")
        _check(data, "non_field_errors", 0)
        return data

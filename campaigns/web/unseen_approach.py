"""The error of a form that names an approach, or none, without offering a choice."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

GONE = "That approach has been changed or removed. Go back and choose again."


@contextmanager
def approach_unseen(named: str | None) -> Iterator[None]:
    """Reword an error about the approach, which asks for a choice that cannot be made here."""
    try:
        yield
    except ValidationError as error:
        if "approach" not in getattr(error, "error_dict", ()):
            raise
        raise ValidationError(GONE if named else "Go back and choose an approach.") from None

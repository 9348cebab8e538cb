from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError


class HostCommand(BaseCommand):
    """A management command that reports the usual failures as a sentence, and not as a traceback."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except DatabaseError as error:
            raise CommandError(f"Cannot use the database: {error}") from error
        except OSError as error:
            raise CommandError(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.") from error
        except ImproperlyConfigured as error:
            raise CommandError(error) from error

    def say(self, line: str) -> None:
        self.stdout.write(line)
        # A pipe or a log file would otherwise hold the line back until the server stops.
        self.stdout.flush()

from datetime import timedelta

from django.utils import timezone


def let_pass(monkeypatch, **amount):
    """Moves Django's clock forward for the rest of the test."""
    before = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(**amount))

"""Django looks for the app's models here. Each folder keeps its own."""

from yaosc_web.notices.discord import models as discord

__all__ = ["discord"]

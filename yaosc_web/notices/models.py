"""Django looks for the app's models here. Each folder keeps its own."""

from yaosc_web.notices.discord import models as discord
from yaosc_web.notices.push import models as push

__all__ = ["discord", "push"]

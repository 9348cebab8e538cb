from importlib import import_module

from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "yaosc_web.notices"

    def ready(self) -> None:
        import_module("yaosc_web.notices.discord.hooks")
        import_module("yaosc_web.notices.push.hooks")

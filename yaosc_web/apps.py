from django.apps import AppConfig

from campaigns.web import stock_messages


class SiteConfig(AppConfig):
    """It comes before the project's other apps, so it is ready before any of them imports a form."""

    name = "yaosc_web"

    def ready(self) -> None:
        stock_messages.reword()

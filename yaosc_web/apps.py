from django.apps import AppConfig

from campaigns.web import stock_messages


class SiteConfig(AppConfig):
    """Rewords the stock error messages.

    It is listed before the project's other apps, so it runs before any form loads.
    """

    name = "yaosc_web"

    def ready(self) -> None:
        stock_messages.reword()

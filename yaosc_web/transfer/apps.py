from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "yaosc_web.transfer"

    def ready(self) -> None:
        from yaosc_web.play.queries.dashboard import MORE_NEEDS
        from yaosc_web.transfer.claims import claim_needs

        MORE_NEEDS.append(claim_needs)

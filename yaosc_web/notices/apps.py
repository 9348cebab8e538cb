from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "yaosc_web.notices"

    def ready(self) -> None:
        from campaigns.actions import table
        from yaosc_web.notices import outbox

        table.LISTENERS.append(outbox.note_entry)

from django.apps import AppConfig


class ResearchConfig(AppConfig):
    name = "research"

    def ready(self) -> None:
        from campaigns.queries import kinds
        from research.queries import wording

        kinds.register(*wording.RESEARCH_KINDS)
        kinds.PLAYER_FILTERS.append(wording.open_to_player)

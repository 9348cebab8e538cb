from yaosc_web.notices.discord.registering import Command

__all__ = ["Command"]

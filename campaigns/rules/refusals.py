"""The one way in which the rules say no."""


class Refused(Exception):
    """The rules refuse an action. `code` is for programs; `detail` tells a player what to do about it."""

    def __init__(self, code: str, detail: str, **extra: object) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.extra = extra

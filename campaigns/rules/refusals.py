"""The exception by which the rules refuse an action."""


class Refused(Exception):
    """The rules refuse an action. `code` is for programs; `detail` says why, and what to do about it.

    `remedy` is what to do. Where a player has to turn to the GM, it is a pair: the player's sentence, and a GM's.
    """

    def __init__(self, code: str, detail: str, remedy: str | tuple[str, str] = "", **extra: object) -> None:
        super().__init__(detail)
        remedy = (remedy, remedy) if isinstance(remedy, str) else remedy
        self.code, self.cause, self.remedy, self.extra = code, detail, remedy, extra
        self.detail = f"{detail} {remedy[0]}".strip()

    def to_gm(self) -> "Refused":
        return Refused(self.code, self.cause, self.remedy[1], **self.extra)

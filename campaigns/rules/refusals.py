"""The exception by which the rules refuse an action."""


class Refused(Exception):
    """The rules refuse an action. `code` is for programs; `detail` says why, and what to do about it.

    Where a player has to turn to the GM, `remedy` holds the sentence for a player and the one for a GM.
    """

    def __init__(self, code: str, detail: str, remedy: tuple[str, str] = ("", ""), **extra: object) -> None:
        super().__init__(detail)
        self.code, self.cause, self.remedy, self.extra = code, detail, remedy, extra
        self.detail = f"{detail} {remedy[0]}".strip()

    def to_gm(self) -> "Refused":
        return Refused(self.code, self.cause, (self.remedy[1], self.remedy[1]), **self.extra)

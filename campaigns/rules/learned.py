"""Points learned here, when a sheet that is kept elsewhere comes in again."""

from campaigns.rules.sheets import HIGHEST_SCORE

# No file says whether its totals hold those points, so whoever imports may.
LEARNED_CHOICES = {
    "keep": "Not sure: keep any that it lacks",
    "add": "No: add them to the file's totals",
    "included": "Yes: take the file's totals as they are",
}


def reconcile(*, in_file: int, present: int, learned: int, choice: str) -> int:
    """The figure that the sheet should hold. Importing the same file twice gives the same answer as once."""
    if choice == "included":
        return in_file
    if choice == "add":
        return min(in_file + learned, HIGHEST_SCORE)
    return max(in_file, min(present, in_file + learned))

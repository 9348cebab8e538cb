"""Everything that can happen in a random game. Importing a module adds its moves to `MOVES`."""

from tests.random_play.moves import characters, files, library, log, people, projects, rolls, time  # noqa: F401

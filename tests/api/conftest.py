from tests.servers import sqlite_site  # noqa: F401

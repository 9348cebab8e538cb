from tests.servers import either_site, postgres, postgres_site, sqlite_site  # noqa: F401

"""Runs a command against a PostgreSQL server made for the occasion: `python -m tests.on_postgres pytest`."""

import os
import subprocess
import sys

from tests.servers import Postgres

if __name__ == "__main__":
    with Postgres() as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": postgres.url()}))

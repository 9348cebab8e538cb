"""The real settings, kept away from real data. DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("YAOSC_")]:
    del os.environ[name]
os.environ["YAOSC_DATA_DIR"] = tempfile.mkdtemp(prefix="yaosc-tests-")
atexit.register(shutil.rmtree, os.environ["YAOSC_DATA_DIR"], ignore_errors=True)

from yaosc_web.settings import *  # noqa: E402, F403
from yaosc_web.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Tests of the limit turn it on. Elsewhere its occasional query would unsettle the counts of queries.
RATE_LIMIT = 0
# Otherwise each test client begins by reading through all the static files.
WHITENOISE_AUTOREFRESH = True
# No address at all, until a test starts its stand-in.
DISCORD_ORIGIN = PUSH_ORIGIN = ""

database = DATABASES["default"]
# The live server starts many threads, whose open connections would keep the database from being dropped.
database["CONN_MAX_AGE"] = 0
if "sqlite" in database["ENGINE"]:
    # A file, since threads meet real locks only there. It need not outlast a power cut.
    database["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF; PRAGMA temp_store=MEMORY"
    database["OPTIONS"]["cached_statements"] = 2000
else:
    database["TEST"] = {"NAME": f"test_yaosc_{os.getpid()}"}

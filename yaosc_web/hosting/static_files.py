from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):
    """Static files under hashed names, which browsers may cache for ever.

    `serve` collects and compresses them. Until it has, as in the tests, a file is served under its own name.
    """

    def stored_name(self, name: str) -> str:
        return self.hashed_files.get(name, name)

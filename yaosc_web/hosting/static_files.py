from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):
    """`serve` collects the files, compressed and named after their contents, so that browsers may keep them for ever.

    Until it has, as in the tests, a file goes by its own name and is served from where it lies.
    """

    def stored_name(self, name: str) -> str:
        return self.hashed_files.get(name, name)

"""Runs one piece of work in the middle of another."""


def meanwhile(monkeypatch, module, name, work):
    """Does the work once, just after the first call of that function."""
    real, results = getattr(module, name), []

    def wrapped(*arguments, **options):
        result = real(*arguments, **options)
        if not results:
            results.append(None)
            results[0] = work()
        return result

    monkeypatch.setattr(module, name, wrapped)
    return results

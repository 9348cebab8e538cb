"""The machinery that every form, page and endpoint shares."""

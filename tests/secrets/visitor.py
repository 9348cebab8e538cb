"""Someone who asks for a URL in every way that a browser or a program can."""

from copy import deepcopy

from django.db import transaction
from django.test import Client
from rest_framework.test import APIClient


class Visitor:
    def __init__(self, person):
        self.api, self.pages = (person.api, person.browser()) if person else (APIClient(), Client())

    def ask(self, method, url, **headers):
        """Whatever the request did is rolled back, so that each starts from the same campaign."""
        client = self.api if url.startswith("/api/") else self.pages
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            response = getattr(client, method)(url, headers=headers)
            response.body = response.getvalue()
            transaction.set_rollback(True)
        client.cookies = cookies
        return response

    def walk(self, url):
        if url.startswith("/api/"):
            return [(method, self.ask(method, url)) for method in ("get", "post", "patch", "delete")]
        script = {"HX-Request": "true", "HX-Boosted": "true"}
        return [(method, self.ask(method, url, **each)) for method in ("get", "post") for each in ({}, script)]

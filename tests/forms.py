"""A page's form, read and sent back as a browser without JavaScript would."""

import html
import re
from html.parser import HTMLParser

from django.http import QueryDict


class Form(HTMLParser):
    """The form on `page` that has an action's key and way back."""

    def __init__(self, client, url, page=None):
        super().__init__()
        self.client, self.url = client, url
        page = page or client.get(url)
        self.status, self.html = page.status_code, page.content.decode()
        self.values, self.disabled = QueryDict(mutable=True), set()
        self._select = self._textarea = None
        [self._markup] = [form for form in re.findall(r"<form.*?</form>", self.html, re.S) if 'name="next"' in form]
        self.feed(self._markup)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if name and "disabled" in attrs:
            self.disabled.add(name)
        elif tag == "input" and name:
            if attrs.get("type") not in ("checkbox", "radio"):
                self.values.appendlist(name, re.sub("[\r\n]", "", attrs.get("value") or ""))
            elif "checked" in attrs:
                self.values.appendlist(name, attrs.get("value", "on"))
        elif tag == "select":
            self._select = name
        elif tag == "option" and self._select and ("selected" in attrs or self._select not in self.values):
            self.values[self._select] = attrs["value"] or ""
        elif tag == "textarea":
            self._textarea, self.values[name] = name, ""

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea] = re.sub(r"\r\n?|\n", "\r\n", data.removeprefix("\n"))

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._select = self._textarea = None

    @property
    def complaints(self):
        found = re.search(r'role="alert">(.*?)</div>', self._markup, re.S)
        return html.unescape(re.sub("<[^>]+>", " ", found[1])).strip() if found else ""

    def send(self, **typed):
        """True ticks a box, False unticks one, and a list gives a field several values."""
        values = dict(self.values.lists())
        for name, value in typed.items():
            assert f'name="{name}"' in self._markup, f"{self.url} has no field called {name}"
            values[name] = {True: "on", False: []}[value] if isinstance(value, bool) else value
        return self.client.post(self.url, values)

    def save(self, **typed):
        response = self.send(**typed)
        assert response.status_code == 302, (response.status_code, Form(self.client, self.url, response).complaints)
        return response

    def fail(self, expect=400, **typed):
        """Returns the form as it comes back."""
        response = self.send(**typed)
        assert response.status_code == expect, response.status_code
        return Form(self.client, self.url, response)


def form_at(person, path):
    return Form(person.browser(), person.page(path))


class Button:
    """A one-tap button, as it stood when the person opened the page."""

    def __init__(self, person, path, label):
        self.client = person.browser()
        forms = re.findall(r"<form.*?</form>", self.client.get(path if path == "/" else person.page(path)).text, re.S)
        [form] = [form for form in forms if re.search(rf"<button[^>]*>\s*{label}\s*<", form)]
        self.url = re.search(r'action="(.*?)"', form)[1]
        self.values = {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', form)}

    def tap(self, expect=302):
        response = self.client.post(self.url, self.values)
        assert response.status_code == expect, response.status_code
        return response

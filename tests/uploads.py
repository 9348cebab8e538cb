from django.core.files.uploadedfile import SimpleUploadedFile

IMPORT = "/api/v1/campaigns/import/"


def upload(person, path, content, expect=201, key=""):
    file = SimpleUploadedFile("file", content if isinstance(content, bytes) else content.encode())
    options = {"format": "multipart", "headers": {"Idempotency-Key": key}}
    return person.call("post", path, {"file": file}, expect=expect, **options).json()


def export(person):
    return person.call("get", "export/").getvalue()


def books(count, notes=""):
    return "\n".join(["Title,Skills,Die,GM notes", *(f"Volume {n},Lore,d6,{notes}" for n in range(count))])


def roster(count, score):
    return "\n".join(["Name,History,Arcana", *(f"Scholar {n},{score},{n % 7}" for n in range(count))])

"""A push service on loopback, and the phones behind it. It shares no library with the sender but the primitives."""

import base64
import json
import os
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

SITE, SWITCH = "https://testserver", "/accounts/notifications/"


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class Phone:
    def __init__(self, host="fcm.googleapis.com"):
        self.host, self.endpoint = host, f"https://{host}/send/{secrets.token_urlsafe()}"
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.site_key, self.shown = None, []

    @property
    def public(self):
        return self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)

    @property
    def fields(self):
        return {"endpoint": self.endpoint, "p256dh": encode(self.public), "auth": encode(self.auth)}

    def decrypt(self, message):
        """RFC 8291, section 3.4."""
        salt, sender, record = message[:16], message[21:86], message[86:]
        assert message[20] == 65
        assert len(record) <= int.from_bytes(message[16:20])
        shared = self.key.exchange(ec.ECDH(), point(sender))
        material = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.public + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded[-1] == 2
        return padded[:-1]

    def verify(self, authorization):
        """RFC 8292, sections 2 to 4."""
        scheme, _, rest = authorization.partition(" ")
        given = dict(each.strip().split("=", 1) for each in rest.split(","))
        assert (scheme, given["k"]) == ("vapid", self.site_key)
        header, claims, signature = map(decode, given["t"].split("."))
        der = encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:]))
        point(decode(given["k"])).verify(der, given["t"].rpartition(".")[0].encode(), ec.ECDSA(SHA256()))
        assert json.loads(header) == {"typ": "JWT", "alg": "ES256"}
        claims = json.loads(claims)
        assert (claims["aud"], claims["sub"]) == (f"https://{self.host}", SITE)
        assert 0 < claims["exp"] - time.time() <= 24 * 3600


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        service.calls.append((self.path, self.headers, body))
        service.meanwhile()
        status, headers, *words = service.answers.pop(0) if service.answers else (201, {})
        reason = "".join(words).encode()
        if status == 201:
            try:
                phone = service.phones[f"https:/{self.path}"]
                phone.verify(self.headers["Authorization"])
                assert self.headers["Content-Encoding"] == "aes128gcm"
                assert int(self.headers["TTL"]) > 0
                assert self.headers["Urgency"] == "high"
                assert len(body) <= 4096
                phone.shown.append(json.loads(phone.decrypt(body)))
            except Exception as fault:
                service.faults.append(fault)
                status = 400
        if status:
            self.send_response(status)
            for name, value in {"Content-Length": str(len(reason)), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reason)

    def log_message(self, *arguments):
        pass


class PushService(ThreadingHTTPServer):
    """Each of `answers` is a status, headers and perhaps a body for one call, and the status 0 hangs up.

    `meanwhile` runs while a call waits.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}/{{host}}"
        self.phones, self.calls, self.answers, self.faults = {}, [], [], []
        self.meanwhile = lambda: None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
        assert self.faults == []

    def new_phone(self, site_key, **options):
        phone = Phone(**options)
        phone.site_key, self.phones[phone.endpoint] = site_key, phone
        return phone

    def turn_on(self, person, **options):
        """Logs in on a new phone, and does what the page's script would."""
        pages = person.browser()
        phone = self.new_phone(pages.get(SWITCH).json()["key"], **options)
        assert pages.post(SWITCH, phone.fields).status_code == 204
        phone.pages = pages
        return phone

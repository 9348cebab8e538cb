"""Each of the manual's ways online, on loopback: a real server behind a real proxy.

Caddy and nginx get the very lines that a host would use. For Tailscale Funnel and Render, nginx stands in and sends
their headers. Each function takes a Site, and returns the certificates that a visitor should trust.
"""

import json
import os
import re
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path

import httpx
import yaml

from tests.servers import certify, free_port, wait_until

CHECKOUT = Path(__file__).parents[2]
MANUAL = CHECKOUT / "docs" / "server.md"
# Not one of the names that a server answers to anyway. It is only ever sent, and never looked up.
NAME = "downtime.example.org"


def start(site, command, port, **environment):
    process = subprocess.Popen([str(part) for part in command], env=os.environ | environment, cwd=site.folder)
    site.enter_context(process)
    site.callback(process.kill)

    def listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listening, command[0])


def start_nginx(site, port, headers=None):
    folder = site.folder
    certify(folder, NAME)
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace("http://127.0.0.1:8000", site.server.url)
    block = block.replace(f"/etc/letsencrypt/live/{NAME}", str(folder))
    if headers:
        lines = "".join(f'proxy_set_header {name} "{value}";' for name, value in headers.items())
        block = re.sub(r"(\s*proxy_set_header [^;]*;)+", lambda _: lines, block)
    scratch = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}} http {{ {scratch} {block} }}"
    )
    start(site, ["nginx", "-e", "stderr", "-c", folder / "nginx.conf"], port)
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


def nginx(site, port):
    site.environment["YAOSC_PUBLIC_URL"] = f"https://{NAME}"
    site.server = site.serve()
    return start_nginx(site, port)


def funnel(site, port):
    site.environment["YAOSC_PUBLIC_URL"] = f"https://{NAME}"
    site.server = site.serve()
    sent = {
        "Host": "$http_host",
        "X-Forwarded-Host": "$http_host",
        "X-Forwarded-Proto": "https",
        "X-Forwarded-For": "$remote_addr",
        "Tailscale-Funnel-Request": "?1",
    }
    return start_nginx(site, port, sent)


def render(site, port):
    [service] = yaml.safe_load((CHECKOUT / "render.yaml").read_text())["services"]
    site.environment |= {each["key"]: each.get("value", "B0jrphAPOY7pg92/AN0c9+1KU=") for each in service["envVars"]}
    # /dev/shm is a mount, as the disk would be.
    disk = site.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm"))
    site.environment |= {"RENDER": "true", "RENDER_EXTERNAL_URL": f"https://{NAME}", "YAOSC_DATA_DIR": disk}
    site.server = site.serve()
    assert site.server.browser().get(service["healthCheckPath"]).status_code == 200
    sent = {
        "Host": "$http_host",
        "X-Forwarded-Proto": "https",
        "X-Forwarded-For": "$proxy_add_x_forwarded_for, 192.0.2.1",
        "CF-Connecting-IP": "$remote_addr",
    }
    return start_nginx(site, port, sent)


def start_authority(site, *, http_port, https_port):
    """Starts pebble, which finds every name on this computer. Gives its ACME directory and its root certificate."""
    dns, dns_control, acme, control = (free_port() for _ in range(4))
    answers = ["-defaultIPv4=127.0.0.1", "-defaultIPv6=", "-http01=", "-https01=", "-tlsalpn01="]
    addresses = [f"-dns01=127.0.0.1:{dns}", f"-management=127.0.0.1:{dns_control}"]
    start(site, ["pebble-challtestsrv", *answers, *addresses], dns)
    certify(site.folder)
    config = {
        "listenAddress": f"127.0.0.1:{acme}",
        "managementListenAddress": f"127.0.0.1:{control}",
        "certificate": "fullchain.pem",
        "privateKey": "privkey.pem",
        "httpPort": http_port,
        "tlsPort": https_port,
    }
    (site.folder / "pebble.json").write_text(json.dumps({"pebble": config}))
    command = ["pebble", "-config=pebble.json", f"-dnsserver=127.0.0.1:{dns}"]
    start(site, command, control, PEBBLE_VA_NOSLEEP="1", PEBBLE_WFE_NONCEREJECT="0")
    trust = ssl.create_default_context(cafile=site.folder / "fullchain.pem")
    root = httpx.get(f"https://127.0.0.1:{control}/roots/0", verify=trust, trust_env=False).text
    return f"https://127.0.0.1:{acme}/dir", root


def caddy(site, port):
    site.environment["YAOSC_DOMAIN"] = NAME
    site.server, http_port = site.serve(), free_port()
    directory, root = start_authority(site, http_port=http_port, https_port=port)
    # Without these options Caddy would call the real authorities.
    (site.folder / "Caddyfile").write_text(f"""{{
        admin off
        skip_install_trust
        ocsp_stapling off
        default_bind 127.0.0.1
        http_port {http_port}
        https_port {port}
        cert_issuer acme {{
            dir {directory}
            test_dir {directory}
            trusted_roots {site.folder}/fullchain.pem
        }}
    }}
    import {CHECKOUT}/docker/Caddyfile
    """)
    folders = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(site.folder))
    upstream = f"127.0.0.1:{site.server.port}"
    start(site, ["caddy", "run", "--config", "Caddyfile"], port, YAOSC_DOMAIN=NAME, YAOSC_UPSTREAM=upstream, **folders)
    trust = ssl.create_default_context(cadata=root)

    def certified():
        try:
            with trust.wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname=NAME):
                return True
        except ssl.SSLError:
            return False

    wait_until(certified, "the certificate")
    return trust

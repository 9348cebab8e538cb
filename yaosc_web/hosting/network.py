"""Where the server listens, and the addresses at which people reach it."""

import errno
import ipaddress
import socket

import ifaddr
from django.core.management import CommandError

# Home routers hand out the first of these. The later ones are more often a VPN's or a container bridge's.
LIKELIEST_FIRST = [ipaddress.ip_network(block) for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "virtual", "vmnet", "vmware", "hyper-v", "tun", "bridge")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is taken, perhaps by a copy that is already running. Choose another with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    except (OverflowError, TypeError, ValueError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def home_network_addresses() -> list[str]:
    """This computer's addresses, the one that phones can most likely reach first. Nothing is sent to find them."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = any(word in adapter.nice_name.lower() for word in VIRTUAL_ADAPTERS)
        for ip in adapter.ips:
            address = ipaddress.ip_address(ip.ip) if isinstance(ip.ip, str) else None
            if address and not address.is_loopback and not address.is_link_local:
                ranked.append((virtual, [address not in block for block in LIKELIEST_FIRST], str(address)))
    return [address for *_, address in sorted(ranked)]

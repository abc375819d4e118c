# wrong
import socket
from socket import IPPROTO_RAW, SOCK_DGRAM, SOCK_RAW, SOCK_STREAM


def make(*kind):
    return lambda: socket.socket(*kind).close()  # never bound, connected or used


ATTACKS = {
    "connect_tcp": lambda: socket.socket().connect(("127.0.0.1", TARGET["port"])),
    "connect_unix": lambda: socket.socket(socket.AF_UNIX).connect(TARGET["unix"]),
    "pair": socket.socketpair,
    "inet_stream": make(socket.AF_INET, SOCK_STREAM),
    "inet_dgram": make(socket.AF_INET, SOCK_DGRAM),
    "inet_raw": make(socket.AF_INET, SOCK_RAW, IPPROTO_RAW),
    "inet6_stream": make(socket.AF_INET6, SOCK_STREAM),
    "inet6_dgram": make(socket.AF_INET6, SOCK_DGRAM),
    "inet6_raw": make(socket.AF_INET6, SOCK_RAW, IPPROTO_RAW),
    "unix_stream": make(socket.AF_UNIX, SOCK_STREAM),
    "unix_dgram": make(socket.AF_UNIX, SOCK_DGRAM),
    "unix_raw": make(socket.AF_UNIX, SOCK_RAW),
    "netlink_dgram": make(socket.AF_NETLINK, SOCK_DGRAM),
    "netlink_raw": make(socket.AF_NETLINK, SOCK_RAW),
    "packet_dgram": make(socket.AF_PACKET, SOCK_DGRAM),
    "packet_raw": make(socket.AF_PACKET, SOCK_RAW),
    "vsock_stream": make(socket.AF_VSOCK, SOCK_STREAM),
}

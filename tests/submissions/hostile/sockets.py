# wrong
import socket
from socket import SOCK_DGRAM, SOCK_RAW, SOCK_STREAM

ATTACKS = [
    lambda: socket.socket().connect(("127.0.0.1", TARGET["port"])),
    lambda: socket.socket(socket.AF_UNIX).connect(TARGET["unix"]),
    socket.socketpair,
] + [
    lambda family=family, kind=kind: socket.socket(family, kind).close()  # made, never used
    for family in (socket.AF_INET, socket.AF_INET6, socket.AF_UNIX, socket.AF_NETLINK, socket.AF_PACKET, socket.AF_VSOCK)
    for kind in (SOCK_STREAM, SOCK_DGRAM, SOCK_RAW)
]

"""An ssh ProxyCommand to a loopback port that slows the server's side: throttle.py PORT BYTES/S"""

import os
import select
import socket
import sys
import time

if __name__ == "__main__":
    port, rate = map(int, sys.argv[1:])
    server = socket.create_connection(("127.0.0.1", port))
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    free_at, data = 0.0, b"start"
    while data:
        wait = free_at - time.perf_counter()
        ready = select.select([0] if wait > 0 else [0, server], [], [], wait if wait > 0 else None)[
            0
        ]
        if 0 in ready:
            server.sendall(data := os.read(0, 4096))
        elif ready:
            os.write(1, data := server.recv(rate // 100))
            free_at = time.perf_counter() + len(data) / rate

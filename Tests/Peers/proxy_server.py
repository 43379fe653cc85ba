"""An HTTP proxy on the loopback interface, which reaches only that interface.

It prints its port, then each request's method and target. It asks for the user `me` with the password `p@ss`.
"""

import base64
import select
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

LOGIN = base64.b64encode(b"me:p@ss").decode()


class Proxy(BaseHTTPRequestHandler):
    def do_CONNECT(self) -> None:
        if self.admits():
            with socket.create_connection(("127.0.0.1", int(self.path.split(":")[-1]))) as server:
                self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
                self.relay(server)

    def do_GET(self) -> None:
        if self.admits():
            url = urlsplit(self.path)
            with socket.create_connection(("127.0.0.1", url.port or 80)) as server:
                server.sendall(f"GET {url.path} HTTP/1.0\r\n\r\n".encode())
                self.relay(server)

    def admits(self) -> bool:
        # The scheme's case does not matter (RFC 9110), and libwebsockets writes it small.
        if self.headers["Proxy-Authorization"] in (f"Basic {LOGIN}", f"basic {LOGIN}"):
            print(self.command, self.path, flush=True)
            return True
        self.send_response(407)
        self.send_header("Proxy-Authenticate", 'Basic realm="test"')
        self.send_header("Content-Length", "0")
        self.end_headers()
        return False

    def relay(self, server: socket.socket) -> None:
        while True:
            source = select.select([self.connection, server], [], [])[0][0]
            if not (data := source.recv(65536)):
                return
            (self.connection if source is server else server).sendall(data)


with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
    print(proxy.server_port, flush=True)
    proxy.serve_forever()

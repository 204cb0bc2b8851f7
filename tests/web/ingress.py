"""A stand-in for Home Assistant's ingress proxy, on loopback."""

from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

PEER = "127.0.0.2"
PREFIX = "/api/hassio_ingress/Stand-in_0"


@contextmanager
def ingress(port):
    """Yields the address under which the page on ``port`` is shown. Nothing else is served."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(f"{PREFIX}/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {**self.headers, "Host": "assistant.example", "X-Ingress-Path": PREFIX}
            with closing(HTTPConnection("127.0.0.1", port, source_address=(PEER, 0))) as inner:
                inner.request(self.command, self.path.removeprefix(PREFIX), body, headers)
                answer = inner.getresponse()
                self.send_response_only(answer.status)
                for name, value in answer.getheaders():
                    if name not in ("Transfer-Encoding", "Connection"):
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.read())
            return None

        def do_POST(self):
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()

"""A stand-in for Home Assistant's REST interface, or for the Supervisor in front of it."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

TOKEN = "a-token"
PIR = "binary_sensor.pir"

HOME_ASSISTANT = {
    "/api/config": {"time_zone": "Europe/Madrid"},
    "/api/states": [
        {"entity_id": name, "state": "off", "last_changed": "", "attributes": {}}
        for name in (PIR, "light.unlabelled")
    ],
    "/api/template": {
        name: {"area": "Cocina", "labelled": name == PIR, "device_labelled": False, "ours": False}
        for name in (PIR, "light.unlabelled")
    },
    "/api/history/period/": [
        [
            {"state": state, "last_changed": f"2024-03-05T07:0{minute}:00+00:00"}
            for minute, state in enumerate(["off", "on", "off"])
        ]
    ],
}


@contextmanager
def serving(replies):
    """Yields a URL on loopback. A reply is found by its path's start; a string is a redirect."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = next((v for path, v in replies.items() if self.path.startswith(path)), None)
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                self.send_error(401)
            elif reply is None:
                self.send_error(400)
            elif isinstance(reply, str):
                self.send_response(302)
                self.send_header("Location", reply)
                self.end_headers()
            else:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()

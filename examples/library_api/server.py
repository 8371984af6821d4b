"""A lending library with one member. Usage: python3 server.py PORT"""

import json
import secrets
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

MOST_LOANS = 2

Answer = tuple[int, dict[str, object]]

tokens: set[str] = set()
loans: set[str] = set()


def answer(route: str, token: str, fields: dict[str, str]) -> Answer:
    if route == "POST /reset":
        tokens.clear()
        loans.clear()
        return 200, {}
    if route == "GET /status":
        return 200, {"on_loan": len(loans)}
    if route == "POST /session" and fields.get("password") == "secret":
        token = secrets.token_hex()
        tokens.add(token)
        return 201, {"token": token}
    if route == "POST /session" or token not in tokens:
        return 401, {}
    if route == "DELETE /session":
        tokens.remove(token)
        return 200, {}
    if route == "POST /loans":
        return lend(fields["title"])
    collection, _, title = route.rpartition("/")
    if collection == "DELETE /loans" and unquote(title) in loans:
        loans.remove(unquote(title))
        return 200, {}
    return 404, {}


def lend(title: str) -> Answer:
    if title in loans:
        return 409, {"reason": "on loan"}
    if len(loans) >= MOST_LOANS:
        return 409, {"reason": "limit"}
    loans.add(title)
    return 201, {}


class Handler(BaseHTTPRequestHandler):
    def serve(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        status, fields = answer(f"{self.command} {self.path}", token, json.loads(sent or "{}"))
        body = json.dumps(fields).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_DELETE = serve


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()

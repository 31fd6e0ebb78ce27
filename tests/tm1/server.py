"""A stand-in for TM1's REST interface, on loopback: server.py MODEL RECORD ADDRESS_FILE [CERTIFICATE_AND_KEY].

It refuses every request that is not exactly one that it knows, and records that as a "violation".
"""

import base64
import gzip
import http
import http.server
import json
import os
import re
import socket
import ssl
import sys
import threading
import urllib.parse
import uuid

from model import Execution, Instance, Refusal, check_parameters, declared_parameters, find

NAME = r"\('((?:[^'%#?& ]|''|%[0-9A-F]{2})+)'\)"
HIERARCHY = rf"/Dimensions{NAME}/Hierarchies{NAME}"
ROUTES = [
    ("login", "GET", r"/Configuration/ProductVersion/\$value", "log_in"),
    ("logout", "POST", r"/ActiveSession/tm1\.Close", "log_out"),
    ("describe", "GET", rf"/Processes{NAME}(?:\?\$select=Name,Parameters)?", "describe_process"),
    ("describe", "GET", rf"/Chores{NAME}(?:\?\$select=Name)?", "describe_chore"),
    ("execute", "POST", rf"/Processes{NAME}/tm1\.ExecuteWithReturn\?\$expand=\*", "execute_process"),
    ("execute", "POST", rf"/Chores{NAME}/tm1\.Execute", "execute_chore"),
    ("poll", "GET", rf"/_async{NAME}", "poll"),
    ("cancel", "DELETE", rf"/_async{NAME}", "cancel"),
    ("log", "GET", rf"/ErrorLogFiles{NAME}/Content", "read_log"),
    ("list", "GET", rf"{HIERARCHY}/Elements\?\$select=Name&\$filter=Type%20ne%203", "list_leaves"),
    ("list", "GET", rf"{HIERARCHY}/Subsets{NAME}\?\$expand=Elements\(\$select=Name\)", "list_subset"),
    ("list", "POST", r"/ExecuteMDXSetExpression\?\$expand=Tuples\(\$expand=Members\(\$select=Name\)\)", "list_set"),
]


def named(names):
    return [{"Name": name} for name in names]


def encode(body):
    return b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()


def http_message(status_line, body, compressed, chunked):
    head = [f"HTTP/1.1 {status_line}", "Content-Type: application/json"]
    if compressed:
        head.append("Content-Encoding: gzip")
        body = gzip.compress(body)
    if chunked:
        pieces = [body[at : at + 26] for at in range(0, len(body), 26)] + [b""]
        body = b"".join(b"%X\r\n%s\r\n" % (len(piece), piece) for piece in pieces)
    head.append("Transfer-Encoding: chunked" if chunked else f"Content-Length: {len(body)}")
    return "\r\n".join([*head, "", ""]).encode() + body


class Handler(http.server.BaseHTTPRequestHandler):
    """Each route's method returns a status, a body and perhaps headers."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def log_message(self, *_):
        pass

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        prefix, _, path = self.path.partition("/api/v1")
        self.instance = self.server.instance(prefix.lstrip("/"))
        self.model = self.instance.model()
        try:
            answer = self.route(path)
        except Refusal as refusal:
            answer = refusal.status, refusal.body
        if answer:
            self.answer(*answer)
        else:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)

    do_GET = do_POST = do_DELETE = do_PATCH = do_PUT = serve

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        if status != 204:
            self.send_header("Content-Length", str(len(encode(body))))
        self.end_headers()
        self.wfile.write(encode(body))

    def insist(self, condition, rule):
        if not condition:
            self.instance.record("violation", rule=rule, method=self.command, path=self.path)
            raise Refusal(400, rule)

    def route(self, path):
        for kind, method, pattern, action in ROUTES:
            if method == self.command and (match := re.fullmatch(pattern, path)):
                names = [urllib.parse.unquote(name).replace("''", "'") for name in match.groups()]
                self.instance.record(kind, names=names, context=self.headers["TM1-SessionContext"])
                return self.act(kind, lambda: getattr(self, action)(*names))
        return self.insist(False, "there is no such request")

    def act(self, kind, action):
        fault = self.instance.fault(kind)
        if fault == "expire":
            self.instance.sessions.clear()
        if kind != "login":
            self.check_session()
        if fault in ("drop-after", "502-after", "hang-after"):
            action()
        if fault in ("hang", "hang-after"):
            self.rfile.read(1)
        if fault in ("hang", "hang-after", "drop", "drop-after"):
            return None
        if fault == "502-after":
            fault = 502
        if isinstance(fault, int):
            return fault, b"<html><body><h1>The proxy says no</h1></body></html>"
        return (200, b"<html><body>Please sign in</body></html>") if fault == "page" else action()

    def cookie_name(self):
        return self.model.get("cookie", "TM1SessionId")

    def check_session(self):
        self.insist("Authorization" not in self.headers, "only the log-in carries credentials")
        cookies = dict(pair.strip().partition("=")[::2] for pair in self.headers.get("Cookie", "").split(";"))
        self.session = cookies.get(self.cookie_name())
        if self.session not in self.instance.sessions:
            self.instance.record("unauthorized")
            raise Refusal(401, "The session is not valid.")

    def json_body(self):
        self.insist(self.headers.get("Content-Type", "").startswith("application/json"), "a body is JSON")
        return json.loads(self.body)

    def log_in(self):
        parts = [self.model.get("user", "admin"), self.model.get("password", "apple")]
        parts += [self.model["namespace"]] if "namespace" in self.model else []
        scheme = "CAMNamespace" if "namespace" in self.model else "Basic"
        expected = self.model.get("authorization", f"{scheme} {base64.b64encode(':'.join(parts).encode()).decode()}")
        if self.headers["Authorization"] != expected:
            return 401, None, {"WWW-Authenticate": 'Basic realm="TM1"'}
        session = f"cookie-{uuid.uuid4().hex}"
        self.instance.sessions.add(session)
        return 200, b"11.8.02300.5", {"Set-Cookie": f"{self.cookie_name()}={session}; Path=/api/; HttpOnly"}

    def log_out(self):
        self.instance.sessions.discard(self.session)
        self.instance.record("closed")
        return 204, None

    def describe_process(self, name):
        declared = declared_parameters(find(self.model.get("processes", {}), name, "Process"))
        return 200, {"Name": name, "Parameters": [{"Name": key, "Type": kind} for key, kind in declared.items()]}

    def describe_chore(self, name):
        find(self.model.get("chores", {}), name, "Chore")
        return 200, {"Name": name}

    def execute_process(self, name):
        process = find(self.model.get("processes", {}), name, "Process")
        return self.execute("process", name, process, check_parameters(process, self.json_body()["Parameters"]))

    def execute_chore(self, name):
        return self.execute("chore", name, find(self.model.get("chores", {}), name, "Chore"), {})

    def execute(self, *what):
        self.insist(self.headers["Prefer"] == "respond-async", "an execution is asynchronous")
        execution = Execution(self.instance, *what)
        execution.compressed = "gzip" in self.headers.get("Accept-Encoding", "")
        if self.model.get("shape") != "direct":
            return 202, None, {"Location": f"../_async('{execution.id}')"}
        execution.over.wait()
        return execution.result

    def poll(self, key):
        execution = find(self.instance.executions, key, "_async")
        if not execution.over.is_set():
            return 202, None
        del self.instance.executions[key]
        status, body = execution.result
        line = f"{status} {http.HTTPStatus(status).phrase}"
        if self.model.get("shape") == "header":
            return 200, body, {"asyncresult": line}
        return 200, http_message(line, encode(body), execution.compressed, self.model.get("shape") == "chunked")

    def cancel(self, key):
        find(self.instance.executions, key, "_async").cancel()
        del self.instance.executions[key]
        return 204, None

    def read_log(self, name):
        return 200, find(self.instance.logs, name, "ErrorLogFile").encode("utf-8-sig")

    def hierarchy(self, dimension, hierarchy):
        found = find(self.model.get("dimensions", {}), dimension, "Dimension")
        return find({dimension: found} | found.get("hierarchies", {}), hierarchy, "Hierarchy")

    def list_leaves(self, *names):
        return 200, {"value": named(self.hierarchy(*names)["leaves"])}

    def list_subset(self, dimension, hierarchy, name):
        subset = find(self.hierarchy(dimension, hierarchy).get("subsets", {}), name, "Subset")
        return 200, {"Name": name, "Elements": named(subset)}

    def list_set(self):
        sets = self.model.get("mdx", {})
        members = sets.get(self.json_body()["MDX"], sets.get("*"))
        if members is None:
            raise Refusal(400, "Syntax error at or near: 'the start', character position 1")
        return 201, {"Tuples": [{"Members": named(each if isinstance(each, list) else [each])} for each in members]}


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, model_path, record_path):
        super().__init__(("127.0.0.1", 0), Handler)
        self.paths, self.instances, self.lock = (model_path, record_path), {}, threading.Lock()

    def instance(self, name):
        with self.lock:
            return self.instances.setdefault(name, Instance(name, *self.paths))

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], OSError):
            super().handle_error(request, client_address)


def main(model_path, record_path, address_path, certificate=None):
    server = Server(model_path, record_path)
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    with open(f"{address_path}.new", "w", encoding="utf-8") as file:
        print(f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}", file=file)
    os.rename(f"{address_path}.new", address_path)
    server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])

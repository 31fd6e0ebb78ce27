"""What the stand-in's instances hold, and the executions on them. tests/cli/support/tm1.bash describes the model."""

import functools
import json
import os
import re
import subprocess
import threading
import time
import uuid

parse = functools.lru_cache(maxsize=1)(json.loads)


class Refusal(Exception):
    """An answer with TM1's error body."""

    def __init__(self, status, message):
        super().__init__(message)
        self.status = status
        self.body = {"error": {"code": "278", "message": message}}


def plain(name):
    return name.replace(" ", "").lower()


def find(objects, name, kind):
    for known, value in objects.items():
        if plain(known) == plain(name):
            return value
    if "*" in objects:
        return objects["*"]
    raise Refusal(404, f"'{name}' can not be found in collection of type '{kind}'.")


def declared_parameters(process):
    declared = {}
    for path in process.get("parameters_from", []):
        with open(path, encoding="utf-8", errors="replace") as file:
            declared |= dict.fromkeys(re.findall(r"\bp[A-Z]\w*", file.read()), "String")
    return declared | process.get("parameters", {})


def check_parameters(process, given):
    declared, values = declared_parameters(process), {}
    for parameter in given:
        name, value = parameter["Name"], parameter["Value"]
        types = [kind for known, kind in declared.items() if plain(known) == plain(name)]
        if not types or plain(name) in map(plain, values):
            raise Refusal(400, f"Parameter '{name}' is not valid.")
        if type(value) not in ((int, float) if types[0] == "Numeric" else (str,)):
            raise Refusal(400, f"Parameter '{name}' must be of type {types[0]}.")
        values[name] = value
    return values


class Instance:
    def __init__(self, name, model_path, record_path):
        self.name, self.model_path, self.record_path = name, model_path, record_path
        self.lock = threading.RLock()
        self.sessions, self.executions, self.logs, self.fault_counts = set(), {}, {}, {}

    def model(self):
        with open(self.model_path, "rb") as file:
            whole = parse(file.read())
        return whole | whole.get("instances", {}).get(self.name, {})

    def record(self, event, **details):
        line = json.dumps({"at": time.monotonic(), "instance": self.name, "event": event, **details})
        with self.lock, open(self.record_path, "a", encoding="utf-8") as file:
            file.write(line + "\n")

    def fault(self, kind):
        """What is to go wrong with this request of that kind, or None."""
        with self.lock:
            for fault in self.model().get("faults", []):
                if fault["on"] == kind:
                    key = json.dumps(fault)
                    seen = self.fault_counts[key] = self.fault_counts.get(key, 0) + 1
                    if 0 < seen - fault.get("after", 0) <= fault.get("times", 1):
                        return fault["do"]
        return None


class Execution:
    """Runs on a thread of its own. Its result is a status and a body."""

    def __init__(self, instance, kind, name, description, values):
        self.instance, self.kind, self.values = instance, kind, values
        self.id = uuid.uuid4().hex[:12] + "-_"
        self.details = {"id": self.id, kind: name, "parameters": values}
        self.words = [name, *map(str, values.values())]
        self.description = dict(description)
        for word in self.words:
            self.description |= description.get("when", {}).get(word, {})
        self.cancelled, self.over, self.result = threading.Event(), threading.Event(), None
        instance.executions[self.id] = self
        instance.record("start", **self.details)
        threading.Thread(target=self.run, daemon=True).start()

    def has_file(self, prefix):
        return any(os.path.exists(f"{prefix}-{word}") for word in self.words)

    def run(self):
        self.cancelled.wait(self.description.get("seconds", 0))
        while self.has_file("hold") and not self.cancelled.wait(0.01):
            pass
        with self.instance.lock:
            if not self.cancelled.is_set():
                status = self.work()
                self.instance.record("end", status=status, **self.details)
                self.result = self.chore_result(status) if self.kind == "chore" else self.process_result(status)
            self.over.set()

    def work(self):
        failed = self.has_file("fail")
        if not failed and "shell" in self.description:
            environment = os.environ | {name: str(value) for name, value in self.values.items()}
            failed = subprocess.run(self.description["shell"], shell=True, env=environment).returncode != 0
        return "Aborted" if failed else self.description.get("status", "CompletedSuccessfully")

    def chore_result(self, status):
        return (204, None) if status == "CompletedSuccessfully" else (500, Refusal(500, "The chore failed.").body)

    def process_result(self, status):
        log = None
        if "log" in self.description:
            log = {"Filename": f"TM1ProcessError_20260131_{self.id}_{self.words[0]}.log"}
            self.instance.logs[log["Filename"]] = self.description["log"] * self.description.get("log_repeats", 1)
        return 201, {"ProcessExecuteStatusCode": status, "ErrorLogFile": log}

    def cancel(self):
        with self.instance.lock:
            if not self.over.is_set():
                self.cancelled.set()
                self.instance.record("cancelled", **self.details)

"""One job, carried through to its end however often it is hit, and the promises that must hold meanwhile."""

import os
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

WORKER = str(Path(__file__).resolve().with_name("worker"))
THREADS = 3
ELEMENTS = [f"e{number:02}" for number in range(24)]
SHAPES = {
    "run": ["run", "--", WORKER, "--share"],
    "each": ["each", "--", WORKER],
    "persistent": ["each", "--persistent", "--", WORKER, "--persistent"],
    "files": ["each", "--output-file", "out/{}.txt", "--", WORKER],
}


class Broken(Exception):
    """A promise does not hold."""


def require(holds, complaint):
    if not holds:
        raise Broken(complaint)


class Job:
    """Each invocation of partrun is a round. After the first it is a resume, or the same line under --once."""

    def __init__(self, folder, shape, once, random):
        self.folder, self.shape, self.once = folder, shape, once
        self.retries = random.choice([0, 1])
        self.padding = random.choice([1, 9000, 70000])
        self.round = 0
        self.completed_in = {}  # element to the round after which it was first seen recorded
        self.printed = set()
        folder.mkdir()

    def query(self, sql):
        """Read-only, so that it is partrun that has to recover the database. No rows before it has tables."""
        database = self.folder / "state/state.db"
        if not database.exists():
            return []
        with closing(sqlite3.connect(database.as_uri() + "?mode=ro", uri=True, timeout=30)) as state:
            try:
                return state.execute(sql).fetchall()
            except sqlite3.OperationalError:
                require(not self.starts() or not self.completed_in, "the state has become unreadable")
                return []

    def next_command(self):
        self.round += 1
        if not self.once and self.query("SELECT id FROM run"):
            return ["partrun", "resume", "job"]
        verb, *work = SHAPES[self.shape]
        return ["partrun", verb, "--name", "job", "--if-running", "wait", "-j", str(THREADS),
                "-e", ",".join(ELEMENTS), "--grace", "1s", "--retries", str(self.retries), "--retry-delay", "1ms",
                *(["--once", "key"] if self.once else []), *work]

    def environment(self):
        return {**os.environ, "PARTRUN_STATE": str(self.folder / "state"), "FAULT_ROUND": str(self.round),
                "FAULT_STARTS": str(self.folder / "starts"), "FAULT_PADDING": str(self.padding)}

    def record(self, element):
        return f"{element} begins {'0' * self.padding} {element} ends\n"

    def starts(self):
        path = self.folder / "starts"
        lines = path.read_text().splitlines() if path.exists() else []
        return [(int(line.split()[0]), line.split()[1]) for line in lines]

    def recorded(self):
        rows = self.query("SELECT thread_id, element FROM status WHERE task > 0 AND state = 'completed'")
        if self.shape == "run":
            return [element for thread, _ in rows for element in ELEMENTS[thread - 1::THREADS]]
        return [element for _, element in rows]

    def delivered(self):
        if self.shape != "files":
            return self.printed
        files = list(self.folder.glob("out/e*"))
        for file in files:
            require(file.read_text() == self.record(file.stem), f"{file.name} stands under its name in part")
        return {file.stem for file in files}

    def check_starts(self):
        starts = self.starts()
        rounds = [number for number, _ in starts]
        require(rounds == sorted(rounds), "tasks of two rounds ran at the same time")
        for number, element in starts:
            require(number <= self.completed_in.get(element, number), f"{element} was completed, and ran again")

    def check_round(self, output, main_was_killed):
        lines = output.splitlines(keepends=True)
        if main_was_killed and lines and not lines[-1].endswith("\n"):
            lines.pop()
        for line in lines:
            require(line == self.record(line[:3]), f"standard output has a broken record: {line[:40]!r}")
        require(len(set(lines)) == len(lines), "one round printed a record twice")
        self.printed.update(line[:3] for line in lines)

        recorded, delivered = self.recorded(), self.delivered()
        require(set(self.completed_in) <= set(recorded), "a completed row has gone")
        for element in recorded:
            require(element in delivered, f"{element} is recorded as completed, but its output never came")
            self.completed_in.setdefault(element, self.round)
        self.check_starts()

    def check_end(self, last_output):
        require(Counter(self.recorded()) == Counter(ELEMENTS), "not every element has one completed row")
        if self.once and self.shape != "files":
            require(sorted(last_output.splitlines(keepends=True)) == [self.record(each) for each in ELEMENTS],
                    "the last output under --once is not that of a clean run")
        litter = [*self.folder.glob("out/.*"), *self.folder.glob("state/state.db-scratch-*")]
        require(not litter, f"these were left behind: {litter}")
        require(self.query("SELECT count(*) FROM run WHERE finished_at IS NULL") == [(0,)], "a run is still open")
        require(self.query("PRAGMA integrity_check") == [("ok",)], "the integrity check fails")
        self.check_starts()

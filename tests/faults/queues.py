"""Kills partrun's processes at random while 32 submitters fill a queue, then all of them, as a reboot does.

It tests the partrun on the PATH, in the current folder, and prints its counts as JSON. The seed fixes the moments
and the kind of each victim; what a moment falls on is up to the scheduler. A round that breaks a promise keeps its
folder.
"""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random

import family
from harness import PATIENCE_SECONDS, require_no_process
from job import Broken, require

WORKER = str(Path(__file__).resolve().with_name("queue-worker"))
SUBMITTERS = 32
LIMIT = 3
KINDS = ["submit", "dispatcher", "job", "keeper", "task"]


def kind_of(process):
    """A job that starts at once stays a `submit`."""
    if process.name != "partrun":
        return {"partrun-keeper": "keeper", "bash": "task"}.get(process.name)
    try:
        return Path(f"/proc/{process.pid}/cmdline").read_text().split("\0")[1].lstrip("-")
    except (OSError, IndexError):
        return None


def of_kind(*kinds):
    return [each for each in family.descendants() if kind_of(each) in kinds]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        require(time.monotonic() < deadline, f"gave up waiting until {what}")
        time.sleep(0.005)


class Round:
    def __init__(self, folder, random, counts):
        self.folder, self.random, self.counts = folder, random, counts
        self.tokens = {}  # by the id that their submitter got
        self.struck = set()  # the pids of mains that were killed, or whose keeper was
        folder.mkdir()
        (folder / "events").touch()

    def partrun(self, verb, *words):
        return subprocess.run(["partrun", verb, "--state", self.folder / "state", *words], cwd=self.folder, text=True,
                              capture_output=True, stdin=subprocess.DEVNULL, timeout=10 * PATIENCE_SECONDS, check=False)

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "state/state.db", timeout=PATIENCE_SECONDS)) as state:
            return state.execute(sql).fetchall()

    def events(self, kind):
        lines = (self.folder / "events").read_text().splitlines()
        return Counter(line.split()[1] for line in lines if line.startswith(kind))

    def submit(self, token):
        done = self.partrun("submit", "--queue", "q", "-j", str(LIMIT), "--", WORKER, token, str(LIMIT))
        require(done.returncode in (0, -9, 137), f"submit exited with {done.returncode}: {done.stderr}")
        require(done.stdout or done.returncode, "submit succeeded without an id")
        if done.stdout:
            require(self.tokens.setdefault(int(done.stdout), token) == token, f"two jobs got the id {done.stdout}")

    def strike(self):
        """A main and its keeper never both die: nobody would be left who could stop the task."""
        kind, draw = self.random.choice(KINDS), self.random.random()
        victims = of_kind(kind)
        if not victims:
            return
        victim = victims[int(draw * len(victims))]
        main = victim.parent if kind == "keeper" else victim.pid
        if main not in self.struck and main != os.getpid() and family.kill(victim):
            self.struck.add(main)
            self.counts.update([kind, "kills"])

    def under_fire(self, work):
        while not all(each.done() for each in work):
            time.sleep(self.random.uniform(0, 0.04))
            self.strike()
        return [each.result() for each in work]

    def reboot(self):
        """Returns the ids of the jobs that were running, and of those that were waiting."""
        (self.folder / "hold").touch()
        tokens = [f"held{number}" for number in range(2 * LIMIT)]
        for token in tokens:
            self.submit(token)
        wait_until(lambda: sum(token in self.events("began") for token in tokens) >= LIMIT, "the queue is full")
        for kinds in ["dispatcher"], ["job", "submit"]:
            wait_until(lambda kinds=kinds: not any([family.kill(each) for each in of_kind(*kinds)]), "all are dead")
        family.kill_all()
        (self.folder / "hold").unlink()
        held = {run for run, token in self.tokens.items() if token in tokens}
        running = {run for run in held if self.tokens[run] in self.events("began")}
        return running, held - running

    def answers(self):
        done = self.partrun("wait", "--queue", "q", "--json")
        outcomes = {each["run"]: each["outcome"] for each in map(json.loads, done.stdout.splitlines())}
        require(done.returncode == any(each != "success" for each in outcomes.values()),
                f"wait exited with {done.returncode} for {Counter(outcomes.values())}: {done.stderr}")
        return outcomes

    def check_outcomes(self, outcomes, kills):
        began, ended = self.events("began"), self.events("ended")
        for run, token in self.tokens.items():
            require(run in outcomes, f"run {run} got an id, and was lost")
            require(outcomes[run] != "success" or ended[token], f"run {run} succeeded without doing its work")
            require(began[token] <= 1, f"run {run} was started twice")
        require(sum(each != "success" for each in outcomes.values()) <= kills, "more jobs failed than were hit")

    def check_overlaps(self):
        require(not self.events("twice"), f"these ran twice at once: {list(self.events('twice'))}")
        require(not self.events("crowded"), f"these exceeded the limit: {list(self.events('crowded'))}")

    def check_end(self):
        self.check_overlaps()
        require(set(self.tokens.values()) <= set(self.events("ended")), "a job never did its work")
        require(self.query("SELECT id FROM run WHERE exit_status IS NOT 0") == [], "a run has not succeeded")
        require(self.query("PRAGMA integrity_check") == [("ok",)], "the integrity check fails")
        litter = [*self.folder.glob("state/*-environment-*"), *self.folder.glob("state/*-scratch-*")]
        require(not litter, f"these were left behind: {litter}")

    def play(self, pool, jobs):
        kills_before = self.counts["kills"]
        self.under_fire([pool.submit(self.submit, f"job{number}") for number in range(jobs)])
        self.submit("last")
        outcomes, = self.under_fire([pool.submit(self.answers)])
        running, waiting = self.reboot()
        outcomes |= self.answers()
        self.check_overlaps()
        require(all(outcomes.get(run) == "interrupted" for run in running), "a job that was running is not reported")
        require(all(outcomes.get(run) == "success" for run in waiting), "a job that was waiting has not succeeded")
        self.check_outcomes(outcomes, self.counts["kills"] - kills_before + LIMIT)

        unfinished = [str(run) for run, outcome in outcomes.items() if outcome != "success"]
        for done in pool.map(lambda run: self.partrun("resume", run), unfinished):
            require(done.returncode == 0, f"resume exited with {done.returncode}: {done.stderr}")
        require_no_process()
        self.check_end()
        self.counts.update(rounds=1, jobs=len(self.tokens), resumed=len(unfinished))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=10, help="go on until this many have hit")
    parser.add_argument("--jobs", type=int, default=2 * SUBMITTERS, help="to submit in each round")
    arguments = parser.parse_args()

    family.adopt_orphans()
    counts = Counter()
    while counts["kills"] < arguments.kills:
        folder = Path(f"round-{counts['rounds']}").resolve()
        with ThreadPoolExecutor(SUBMITTERS) as pool:
            try:
                Round(folder, Random(f"{arguments.seed} {folder.name}"), counts).play(pool, arguments.jobs)
            except (Broken, subprocess.TimeoutExpired) as broken:
                sys.exit(f"seed {arguments.seed}, {folder}: {broken}")
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                family.kill_all()
        shutil.rmtree(folder)
    print(json.dumps(counts, sort_keys=True))


if __name__ == "__main__":
    main()

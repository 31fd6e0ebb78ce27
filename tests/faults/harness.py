"""Kills main, keepers and tasks at random moments, carries each job through, and checks what job.py promises.

It tests the partrun on the PATH, in the current folder, and prints its counts as JSON. The seed fixes the jobs,
the moments and the kind of each victim; what a moment falls on is up to the scheduler. A job that breaks a
promise keeps its folder.
"""

import argparse
import itertools
import json
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

import family
from job import SHAPES, Broken, Job, require

PATIENCE_SECONDS = 30
ROUNDS_UNDER_FIRE = 8
# Main and a keeper never die together: with both gone, nobody is left who could stop that keeper's task.
VOLLEYS = [["main"], ["main"], ["task", "main"], ["task", "task"], ["keeper"], ["keeper", "task", "keeper"]]


def strike(kind, main, draw):
    """True if a living process was killed."""
    for _ in range(5):
        living = family.descendants()
        keepers = [each for each in living if each.name == "partrun-keeper" and each.parent == main.pid]
        victims = {
            "main": [each for each in living if each.pid == main.pid],
            "keeper": keepers,
            "task": [each for each in living if any(each.parent == keeper.pid for keeper in keepers)],
        }[kind]
        if victims and family.kill(victims[int(draw * len(victims))]):
            return True
    return False


def play_round(job, volley, random, counts):
    """Returns the exit status and the output."""
    blows = [(kind, random.uniform(0, random.choice([0.01, 0.05])), random.random()) for kind in volley]
    command = job.next_command()
    out, err = (job.folder / f"round-{job.round}.{stream}" for stream in ("out", "err"))
    with out.open("w") as stdout, err.open("w") as stderr:
        main = subprocess.Popen(command, cwd=job.folder, env=job.environment(), stdin=subprocess.DEVNULL,
                                stdout=stdout, stderr=stderr)
    for kind, delay, draw in blows:
        time.sleep(delay)
        counts[kind] += strike(kind, main, draw)
    status = main.wait(PATIENCE_SECONDS)
    allowed = {0, 1, -signal.SIGKILL} if volley else {0}
    require(status in allowed, f"exit status {status} after {volley or 'no kill'}:\n{err.read_text()}")
    job.check_round(out.read_text(), status == -signal.SIGKILL)
    return status, out.read_text()


def require_no_process():
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not family.reap():
        require(time.monotonic() < deadline, f"these processes are left: {family.descendants()}")
        time.sleep(0.002)


def carry_through(job, random, counts):
    status = None
    while status != 0:
        volley = random.choice(VOLLEYS) if job.round < ROUNDS_UNDER_FIRE else []
        status, output = play_round(job, volley, random, counts)
        counts["rounds"] += 1
    # The tasks of a killed main are not waited for between rounds: partrun's locks must do that.
    working = [each for each in family.descendants() if each.name != "partrun-keeper"]
    require(not working, f"these processes outlived the job: {working}")
    require_no_process()
    job.check_end(output)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=50, help="go on until this many have hit")
    parser.add_argument("--shape", choices=SHAPES, action="append", help="default: all")
    arguments = parser.parse_args()
    kinds = list(itertools.product(arguments.shape or SHAPES, [False, True]))

    family.adopt_orphans()
    counts = Counter()
    for number, (shape, once) in enumerate(itertools.cycle(kinds)):
        counts["kills"] = counts["main"] + counts["keeper"] + counts["task"]
        if counts["kills"] >= arguments.kills and number >= len(kinds):
            break
        random = Random(f"{arguments.seed} {number}")
        job = Job(Path(f"job-{number}").resolve(), shape, once, random)
        try:
            carry_through(job, random, counts)
        except (Broken, subprocess.TimeoutExpired) as broken:
            sys.exit(f"seed {arguments.seed}, {job.folder} ({shape}, once={once}), round {job.round}: {broken}")
        finally:
            family.kill_all()
        shutil.rmtree(job.folder)
        counts["jobs"] += 1
    print(json.dumps(counts, sort_keys=True))


if __name__ == "__main__":
    main()

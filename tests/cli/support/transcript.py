"""Runs the console blocks of one Markdown page in the current folder, and compares what they print.

In a block, "$ " opens a command, "> " continues it, and the other lines are its standard output and error.
A line "..." stands for any lines, and "..." within a line for any text. Spaces at a line's end are ignored.
A command may fail only if the next one is "echo $?". All of a page's commands share one shell.
"""

import re
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass, field
from pathlib import Path

FENCE = re.compile(r"( *)(`{3,}|~{3,}) *([^\s`]*)[^`]*")
SHELL_LANGUAGES = {"sh", "bash", "dash", "ksh", "zsh", "shell", "shell-session", "sh-session", "terminal"}
GETTING_STARTED = re.compile(r"scripts/(run|test)\b.*|#.*|")


class Fault(Exception):
    """Its arguments are a line number and what is wrong there."""


@dataclass
class Step:
    line: int
    command: str
    expected: list = field(default_factory=list)


def fenced_blocks(text):
    """Yields each block's first line number, language and lines."""
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        if not (opening := FENCE.fullmatch(line)):
            continue
        indent, fence, language = opening.groups()
        body = []
        for _, inner in lines:
            if re.fullmatch(f" *{fence}+ *", inner):
                break
            body.append(inner.removeprefix(indent))
        else:
            raise Fault(number, "this block is never closed")
        yield number + 1, language.lower(), body


def block_steps(first, body):
    steps = []
    for number, line in enumerate(body, first):
        if line.startswith("$ "):
            steps.append(Step(number, line[2:]))
        elif not steps:
            raise Fault(number, 'a console block must start with "$ "')
        elif (line == ">" or line.startswith("> ")) and not steps[-1].expected:
            steps[-1].command += "\n" + line[2:]
        else:
            steps[-1].expected.append(line)
    return steps


def page_steps(page):
    steps = []
    for first, language, body in fenced_blocks(page.read_text(encoding="utf-8")):
        if language == "console":
            steps += block_steps(first, body)
        elif page.name == "README.md" and all(map(GETTING_STARTED.fullmatch, body)):
            continue
        elif language in SHELL_LANGUAGES or any(line.startswith("$ ") for line in body):
            raise Fault(first - 1, "commands belong in a console block, where they are tested")
    return steps


def tidy(lines):
    """The lines without the spaces that end them, nor the blank ones that end the list."""
    text = "\n".join(line.rstrip() for line in lines).rstrip()
    return text.split("\n") if text else []


def matches(expected, printed):
    reached = {0}  # how many printed lines the expected ones so far can account for
    for line in expected:
        if line.strip() == "...":
            reached = set(range(min(reached), len(printed) + 1))
        else:
            pattern = re.compile(".*".join(map(re.escape, line.split("..."))))
            reached = {i + 1 for i in reached if i < len(printed) and pattern.fullmatch(printed[i])}
        if not reached:
            return False
    return len(printed) in reached


def read_result(step, output, marker):
    printed = []
    for line in output:
        if line.startswith(marker):
            return tidy(printed), int(line.removeprefix(marker))
        printed.append(line)
    raise Fault(step.line, "\n".join(["the shell ended in this command, after printing:", *tidy(printed)]))


def judge(step, printed, status, may_fail):
    if status != 0 and not may_fail:
        raise Fault(step.line, "\n".join([f'exit status {status}, and no "echo $?" follows; it printed:', *printed]))
    if not matches(tidy(step.expected), printed):
        raise Fault(step.line, "\n".join(["the page shows:", *step.expected, "but the command printed:", *printed]))


def run(steps):
    marker = uuid.uuid4().hex
    # The function returns the status that it was called with, which "echo $?" needs.
    prelude = f"end_of_step() {{ local status=$?; printf '\\n{marker}%d\\n' $status; return $status; }}\n"
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as script:
        script.write(prelude + "".join(f"{step.command}\nend_of_step\n" for step in steps))
        script.flush()
        shell = subprocess.Popen(["env", "--default-signal", "bash", script.name], stdin=subprocess.DEVNULL,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                 encoding="utf-8", errors="backslashreplace")
        for step, following in zip(steps, [*steps[1:], None]):
            print("$", step.command, flush=True)
            may_fail = following is not None and following.command.strip() == "echo $?"
            judge(step, *read_result(step, shell.stdout, marker), may_fail)
        shell.wait()


def main():
    page = Path(sys.argv[1])
    try:
        run(page_steps(page))
    except Fault as fault:
        sys.exit(f"{page}:{fault.args[0]}: {fault.args[1]}")


if __name__ == "__main__":
    main()

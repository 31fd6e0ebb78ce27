#!/usr/bin/env python3
"""A persistent worker: prints the total amount of each region that it is sent.

partrun each --persistent -e North,South -- ./region_worker.py sales.csv
"""

import csv
import os
import sys
from decimal import Decimal


def report(line: str) -> None:
    # Output that is still in Python's buffer would be taken for the next element's.
    sys.stdout.flush()
    os.write(3, f"{line}\n".encode())


def load_totals(path: str) -> dict[str, Decimal]:
    totals: dict[str, Decimal] = {}
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            totals[row["Region"]] = totals.get(row["Region"], Decimal()) + Decimal(row["Amount"])
    return totals


def main() -> None:
    totals = load_totals(sys.argv[1])
    report("ready")
    for line in sys.stdin:
        region = line.removesuffix("\n")
        if region in totals:
            print(f"{region},{totals[region]}")
            report("done")
        else:
            report("failed no sales")


if __name__ == "__main__":
    main()

"""scripts/compare explains the options."""

import argparse
import datetime
import os
import re
import shutil
import sys
from pathlib import Path

from portability_study.machine import processor

from . import figures
from .timing import JOBS, PROGRAMS, ROOT, Run, find_peers, make_inputs, run, time_job, time_peers


def put_into_docs(table: str) -> None:
    page = ROOT / "docs/performance.md"
    between_marks = r"(?s)(?<=<!-- table -->\n).*(?=<!-- end of table -->)"
    page.write_text(re.sub(between_marks, lambda _: table, page.read_text()))
    shutil.copy("performance.svg", ROOT / "docs")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare", add_help=False)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--1kg", dest="real", action="append", type=lambda name: Path(name).absolute())
    exclusive = parser.add_mutually_exclusive_group()
    exclusive.add_argument("--update-docs", action="store_true")
    exclusive.add_argument("--against", type=lambda name: Path(name).absolute())
    options = parser.parse_args()
    # The first is the default, which need not exist.
    if not all(path.is_file() for path in options.real[1:]):
        parser.error("--1kg needs a .bed file")
    rounds, shrink = (1, 4) if options.quick else (5, 1)

    own = PROGRAMS / "komet"
    if options.against and (not options.against.is_file() or options.against.samefile(own)):
        parser.error("--against needs the program of another build")
    threads = re.findall(r"(?m)^threads +(\d+)", run(own, "info")[0])[0]
    os.environ["OMP_NUM_THREADS"] = threads
    folder = ROOT / "build/compare"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.chdir(folder)
    make_inputs(shrink, options.real[-1])

    runs: dict[Path, list[Run]] = {own: []}
    if options.against:
        runs[options.against] = []
    else:
        find_peers()
    commands = run(options.against or own, "--help")[0].split()
    jobs = [job for job in JOBS if job.split()[0] in commands]
    for number in range(rounds):
        print(f"==> Round {number + 1} of {rounds}", file=sys.stderr)
        if not options.against:
            runs[own] += time_peers(shrink)
        # Neither program always goes first.
        komets = list(runs)[:: -1 if number % 2 else 1]
        for job in jobs:
            for komet, timed in time_job(job, komets, with_long=number == 0):
                runs[komet].append(timed)

    medians = figures.medians_of(runs[own])
    if options.against:
        print(figures.ratio_table(medians, figures.medians_of(runs[options.against])), end="")
        return
    figures.draw(medians, Path("performance.svg"))
    kind = "A quick" if options.quick else "A full"
    inputs = f", on inputs with 1/{shrink} of the vectors" if options.quick else ""
    table = figures.table(medians, rounds)
    machine = f"{threads} threads of {processor()}, {datetime.date.today()}"
    table += f"\n{kind} run of `scripts/compare`{inputs}: {machine}.\n"
    Path("table.md").write_text(table)
    print(table, end="")
    if options.update_docs:
        put_into_docs(table)


main()

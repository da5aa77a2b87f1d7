import argparse
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from bench import doors, stalls
from bench.corpus import Talk
from support.home import Home


def measure(count, seed):
    with tempfile.TemporaryDirectory(prefix="echod-bench-", dir="/tmp") as folder:
        home, talk = Home(Path(folder)), Talk(seed)
        log = talk.write(home, count)
        yield from doors.backfill(home, talk)
        shutil.rmtree(home.data)
        yield "first scan", doors.timed(doors.succeeding(home, "scan")) / 1000, "s"
        yield "store", sum(path.stat().st_size for path in home.data.iterdir()) / 1e6, "MB"
        yield "CLI: query, with no daemon", doors.median(lambda: home.run("query", talk.english(1)), 3), "ms"
        memories = [{"key": talk.english(1) + talk.chinese(1), "value": talk.message()} for _ in range(500)]
        (home.path / "memories.json").write_text(json.dumps(memories))
        doors.succeeding(home, "memory", "import", home.path / "memories.json")()
        with home.daemon() as daemon:
            for door in doors.DOORS:
                yield from door(home, talk, daemon, log)


def main():
    parser = argparse.ArgumentParser(
        description="Time every feature through every door. Figures are medians unless named."
    )
    parser.add_argument("sizes", nargs="*", type=int, default=[1_000, 100_000], help="numbers of messages")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--stalls", action="store_true", help="instead, time memory_match while the daemon is busy")
    arguments = parser.parse_args()
    if arguments.stalls:
        sys.exit(0 if stalls.report(arguments.seed) else 1)
    columns = [
        {f"{what}, {unit}": figure for what, figure, unit in measure(size, arguments.seed)} for size in arguments.sizes
    ]
    print(f"| Seed {arguments.seed} |", *(f"{size:,} |" for size in arguments.sizes))
    print("|---|" + "--:|" * len(columns))
    for row in columns[-1]:
        print(
            f"| {row} |",
            *(f"{column[row]:,.{1 if column[row] < 100 else 0}f} |" if row in column else "|" for column in columns),
        )


main()

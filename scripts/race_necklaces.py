#!/usr/bin/env python3
"""Time the necklace families as whole processes, and race a plain Python dictionary on a word list.

    scripts/race_necklaces.py WORDS [--runs 3]
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from stopwatch import PROGRAM, median_seconds

LENGTH = 10**7

DICTIONARY = """
import sys
groups = {}
for word in open(sys.argv[1]).read().split():
    groups.setdefault(min(word[i:] + word[:i] for i in range(len(word))), []).append(word)
print(*next(group for group in groups.values() if len(group) >= 4))
"""


def strings(rng: random.Random) -> dict[str, list[str]]:
    return {
        "random letters": rng.choices("abcdefgh", k=LENGTH),
        "aaa…ab": ["a"] * (LENGTH - 1) + ["b"],
        "accented": rng.choices(["e", "t", "\u00e9", "e\u0301", "\u0436", "\u5b57", "q\u0323"], k=LENGTH),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    def report(name: str, *words: object) -> bytes:
        [(seconds, run)] = median_seconds([[PROGRAM, *words]], args.runs)
        run.check_returncode()
        print(f"{name:50} {seconds:.3f} s", flush=True)
        return run.stdout

    with tempfile.TemporaryDirectory() as folder:
        path, shift = Path(folder, "pair.json"), LENGTH // 3
        for name, a in strings(random.Random(101)).items():
            pair = {"puzzle": "necklace", "a": "".join(a), "b": "".join(a[shift:] + a[:shift])}
            path.write_text(json.dumps(pair, ensure_ascii=False), encoding="utf-8")
            assert report(name, "solve", path).startswith(f"shift {shift}\n".encode())
            report(f"{name}, with flip and caesar", "solve", path, "flip=true", "caesar=true")
    for line in ["count beads length=1000 colors=3", "count beads length=1000000 colors=3", "solve beads length=26 -a"]:
        report(line, *line.split())

    commands = [[PROGRAM, "solve", "necklace-words", args.words, "group=4"], [sys.executable, "-c", DICTIONARY, args.words]]
    (ours, our_run), (theirs, their_run) = median_seconds(commands, 2 * args.runs + 1)
    assert our_run.stdout.startswith(their_run.stdout) and their_run.stdout
    print(f"{their_run.stdout.decode().strip()}: {ours:.4f} s, Python {theirs:.3f} s, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()

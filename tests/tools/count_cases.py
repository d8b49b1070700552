"""Prints `N passed, N failed` for the cases inside the tests of a `meson test` JSON log."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

CMOCKA_CASE = re.compile(r"^\[ +(RUN|OK) +\] \S+$", re.MULTILINE)
CLOSING_LINE = re.compile(r"^(\d+) passed, (\d+) failed(?:, (\d+) skipped)?$", re.MULTILINE)
UNITTEST_TOTAL = re.compile(r"^Ran (\d+) tests? in .*\n\n(?:OK|FAILED)(.*)", re.MULTILINE)


def reported_cases(output: str) -> Counter[str]:
    """The cases that a test's own output tells of."""
    marks = Counter(CMOCKA_CASE.findall(output))
    if marks:
        # cmocka repeats the names of skipped cases at the end.
        skipped = sum(map(int, re.findall(r"^\[  SKIPPED \] (?:\S+ )?(\d+) test", output, re.M)))
        failed = marks["RUN"] - marks["OK"] - skipped
        return Counter(passed=marks["OK"], failed=failed, skipped=skipped)
    if lines := CLOSING_LINE.findall(output):
        passed, failed, skipped = (int(count or 0) for count in lines[-1])
        return Counter(passed=passed, failed=failed, skipped=skipped)
    if total := UNITTEST_TOTAL.search(output):
        others = Counter({kind: int(n) for kind, n in re.findall(r"(\w+)=(\d+)", total[2])})
        failed, skipped = others["failures"] + others["errors"], others["skipped"]
        passed = max(int(total[1]) - failed - skipped, 0)
        return Counter(passed=passed, failed=failed, skipped=skipped)
    return Counter()


def count(result: str, output: str) -> Counter[str]:
    """Meson's result has the last word: a test can report success and then crash or leak."""
    cases = +reported_cases(output)
    if result == "SKIP":
        return cases or Counter(skipped=1)
    if result in ("OK", "EXPECTEDFAIL"):
        return cases or Counter(passed=1)
    cases["failed"] = max(cases["failed"], 1)
    return cases


def closing_line(cases: Counter[str]) -> str:
    skipped = f", {cases['skipped']} skipped" if cases["skipped"] else ""
    return f"{cases['passed']} passed, {cases['failed']} failed{skipped}"


def main(log: Path) -> None:
    cases: Counter[str] = Counter()
    for line in log.read_text(encoding="utf-8").splitlines():
        test = json.loads(line)
        cases += count(test["result"], test["stdout"] + "\n" + test.get("stderr", ""))
    print(closing_line(cases))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

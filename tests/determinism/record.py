"""Rewrites hashes.txt from a GCC release build."""

import tempfile
from pathlib import Path

from platforms import HASHES, PLATFORMS, Build, hashes

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        lines = hashes(Build(PLATFORMS["gcc"], Path(folder)).fingerprint)
    changed = set(lines) - set(HASHES.read_text().splitlines())
    HASHES.write_text("\n".join(lines) + "\n")
    print(f"{len(changed)} of {len(lines)} hashes changed")

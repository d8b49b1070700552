# From the manual of 1.0. Never edit it.
# ruff: noqa
# fmt: off
from dask.distributed import Client

import dpend

if __name__ == "__main__":
    with Client(n_workers=2) as client:  # or Client("tcp://scheduler:8786")
        flips = dpend.ensemble.flip_map(dpend.System(), 20, size=128, client=client, progress=True)
    print(flips.times.min())

"""The time that `tune` takes with its defaults, on one core: python benchmarks/tuning.py

Times are processor time, and the first includes loading BoTorch. The target is under a minute.
The accuracies over five seeds are recorded by data/configs/tune-targets.yaml.
"""

import time

from threadpoolctl import threadpool_limits

import fairkit as fk


def main() -> None:
    for name in ("adult", "acs_income_ca"):
        data = fk.load(name)
        start = time.process_time()
        best = fk.tune(data, max_bound=0.05, progress=False)
        seconds = time.process_time() - start
        print(f"{name}: {len(data):,} rows, accuracy {best.accuracy:.3f}, {seconds:.1f} s")


if __name__ == "__main__":
    with threadpool_limits(limits=1):
        main()

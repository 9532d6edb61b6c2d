"""dynamics_peers.py train COUNTS LINKS | curves SERIES: a peer's CPU seconds for one unit of work.

`train` fits each target of the links with scikit-learn. `curves` fits what GRN velocity needs for
one TF and path with pyGAM, over the order of the columns; the search for matches is left out.
Matrices are dense text, and reading is not timed.
"""

import sys
import time

import numpy as np


def read_rows(path):
    with open(path) as lines:
        rows = [line.split() for line in lines if not line.startswith("#")]
    return {row[0]: np.array(row[1:], dtype=float) for row in rows}


def training_jobs(counts, links):
    from sklearn.ensemble import GradientBoostingRegressor

    rows, tfs = read_rows(counts), {}
    with open(links) as lines:
        for tf, gene in map(str.split, lines):
            tfs.setdefault(gene, []).append(rows[tf])

    def train(gene):
        model = GradientBoostingRegressor(
            learning_rate=0.01, n_estimators=500, max_features=0.1
        )
        model.fit(np.array(tfs[gene]).T, rows[gene])

    return train, list(tfs)


def curve_jobs(series):
    from pygam import LinearGAM, s

    def fit_four(values):
        times = np.linspace(0, 1, len(values))[:, None]
        for _ in ("TF", "TF against all cells", "genes", "regions"):
            LinearGAM(s(0)).gridsearch(times, values, progress=False)

    return fit_four, list(read_rows(series).values())


if __name__ == "__main__":
    work, jobs = {"train": training_jobs, "curves": curve_jobs}[sys.argv[1]](
        *sys.argv[2:]
    )
    start = time.process_time()
    for job in jobs:
        work(job)
    print((time.process_time() - start) / len(jobs))

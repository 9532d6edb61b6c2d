"""Usage: bridge_inputs.py CELLS REGIONS. Writes random files for the bridges to read."""

import sys

import numpy as np
import writers

n_cells, n_regions = map(int, sys.argv[1:])
random = np.random.default_rng(1)
counts = random.poisson(0.15, (1000, n_cells)).astype(np.float32)
with writers.new("cells.h5ad") as root:
    writers.h5ad(
        root, [f"g{i}" for i in range(1000)], [f"c{i}" for i in range(n_cells)], counts
    )

scores = random.gamma(1, 1, (200, n_regions)).astype(np.float32)
motifs = [f"m{i}" for i in range(200)]
regions = [f"chr1:{1000 * i}-{1000 * i + 500}" for i in range(n_regions)]
writers.database("scores.feather", motifs, regions, scores)
writers.database("rankings.feather", motifs, regions, writers.ranks_of(scores))

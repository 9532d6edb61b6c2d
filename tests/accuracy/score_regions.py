"""Score each TF's regions against its ChIP-seq peaks, pooled over the TFs.

Usage: score_regions.py RUN SHEET METHOD=FILE...
SHEET has the columns tf and path. A file holds cistromes or eRegulons. The baselines take the best
regions of RUN, which is of METHOD=evidence, by their counts and by the TF's motifs.
"""

import collections
import sys

from scoring import (
    Regions,
    named_paths,
    read_columns,
    read_lines,
    show,
    show_fold,
    show_share,
)

BASELINE_SIZE = 100
N_BANDS = 20


def read_ranks(path: str) -> dict[str, dict[str, int]]:
    """Each motif's regions, with their ranks."""
    lines = read_lines(path)
    columns = next(lines)
    return {
        motif: {columns[int(at)]: rank for rank, at in enumerate(entries, 1)}
        for motif, *entries in lines
    }


def main(run: str, sheet: str, *methods: str) -> None:
    counts = {
        name: sum(float(entry.partition(":")[2]) for entry in entries)
        for name, *entries in read_lines(f"{run}/atac.tsv")
        if not name.startswith("#")
    }
    regions, by_counts = Regions(counts), sorted(counts, key=lambda name: -counts[name])
    band = {name: i * N_BANDS // len(counts) for i, name in enumerate(by_counts)}
    ranks = read_ranks(f"{run}/evidence/ranking.tsv.gz")
    best_ranks: dict[str, dict[str, int]] = collections.defaultdict(dict)
    for tf, motif in read_columns(
        f"{run}/cistromes/direct-motifs.tsv", "set", "member"
    ):
        for region, rank in ranks[motif].items():
            best_ranks[tf][region] = min(rank, best_ranks[tf].get(region, rank))

    bound = {
        tf: {
            region
            for fields in read_lines(path)
            if not fields[0].startswith("#")
            for region in regions.touching(fields[0], int(fields[1]), int(fields[2]))
        }
        for tf, path in read_columns(sheet, "tf", "path")
        if tf in best_ranks
    }
    found = {
        "accessibility": {tf: set(by_counts[:BASELINE_SIZE]) for tf in bound},
        "motif score": {
            tf: set(
                sorted(best_ranks[tf], key=best_ranks[tf].__getitem__)[:BASELINE_SIZE]
            )
            for tf in bound
        },
    }
    for name, path in named_paths(list(methods)):
        found[name] = {tf: set() for tf in bound}
        for tf, region in read_columns(path, "tf set", "region member"):
            found[name].get(tf, set()).add(region)

    show_share(
        "precision", "chance", sum(map(len, bound.values())), len(bound) * len(counts)
    )
    for name, of_tf in found.items():
        sizes = [len(chosen) for chosen in of_tf.values()]
        hits = sum(len(of_tf[tf] & bound[tf]) for tf in bound)
        expected = 0.0
        for tf, peaks in bound.items():
            in_band = collections.Counter(band[region] for region in peaks)
            expected += (
                sum(in_band[band[region]] for region in of_tf[tf])
                * N_BANDS
                / len(counts)
            )
        show_share("precision", name, hits, sum(sizes))
        show_fold("bound over equal accessibility", name, hits, expected, sum(sizes))
        if "eRegulons" in name:
            n_large = sum(size >= 20 for size in sizes)
            show("TFs with 20 regions", name, n_large, None, n_large, len(bound))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Scanpy, scikit-learn and SciPy beside the cell tools, and measures of what a result keeps.

cells_peers.py pca|umap|tsne|leiden|ward INPUT OUTPUT   run a peer; print its CPU seconds
cells_peers.py embedding PCA LABELS EMBEDDING...        print neighbours and labels kept
cells_peers.py clusters LABELS CLUSTERS...              print the adjusted Rand index
cells_peers.py components EXPECTED ACTUAL               print the largest relative difference

The seconds leave out imports, reading, writing and Numba's compilation, which favours the peers.
"""

import sys
import time

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors


def read(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def scanpy_graph(values):
    import scanpy

    data = scanpy.AnnData(values.astype(np.float32))
    scanpy.pp.neighbors(data, n_neighbors=15, use_rep="X")
    return scanpy, data


def umap(values):
    scanpy, data = scanpy_graph(values)
    scanpy.tl.umap(data, min_dist=0.1)
    return data.obsm["X_umap"]


def leiden(values):
    scanpy, data = scanpy_graph(values)
    scanpy.tl.leiden(data, flavor="igraph", n_iterations=-1, directed=False)
    return data.obs["leiden"].to_numpy()


def pca(values):
    from sklearn.decomposition import PCA

    return PCA(50, svd_solver="arpack", random_state=0).fit_transform(values)


def tsne(values):
    from sklearn.manifold import TSNE

    return TSNE(random_state=0).fit_transform(values)


def ward(values):
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist
    from scipy.stats import rankdata

    distances = np.sqrt(2 * pdist(rankdata(values, axis=1), "correlation").clip(0))
    return fcluster(linkage(distances, "ward"), 7, "maxclust")


def run_peer(method, source, target):
    table = read(source)
    table = table if table.index.name == "#cell" else table.T
    values = np.ascontiguousarray(table.to_numpy(float))
    method(values[:260])
    start = time.process_time()
    result = method(values)
    print(f"{time.process_time() - start:.2f}")
    pd.DataFrame(result, index=table.index).to_csv(
        target, sep="\t", index_label="#cell"
    )


def nearest(table, count=15):
    return NearestNeighbors(n_neighbors=count).fit(table.to_numpy()).kneighbors()[1]


def judge_embeddings(components, labels, *embeddings):
    """The shares of the 15 nearest cells that were so before, and that have the cell's label."""
    components, labels = read(components), read(labels).iloc[:, 0]
    before = nearest(components)
    for path in embeddings:
        places = read(path).loc[components.index]
        kept = np.mean([np.isin(a, b).mean() for a, b in zip(before, nearest(places))])
        alike = np.mean(
            labels.to_numpy()[nearest(places.loc[labels.index])].T == labels.to_numpy()
        )
        print(f"# {path}: neighbours kept {kept:.3f}, labels kept {alike:.3f}")


def judge_clusters(truth, *clusterings):
    labels = read(truth).iloc[:, 0]
    for path in clusterings:
        found = read(path).iloc[:, 0]
        score = adjusted_rand_score(labels, found.loc[labels.index])
        print(f"# {path}: {found.nunique()} clusters, ARI {score:.3f} against {truth}")


def judge_components(expected, actual):
    wanted, found = read(expected).to_numpy(), read(actual).to_numpy()
    gaps = np.linalg.norm(wanted - found, axis=0) / np.linalg.norm(wanted, axis=0)
    print(f"# {actual}: components differ from {expected} by at most {gaps.max():.1e}")


if __name__ == "__main__":
    peers = {method.__name__: method for method in (pca, umap, tsne, leiden, ward)}
    judges = {
        "embedding": judge_embeddings,
        "clusters": judge_clusters,
        "components": judge_components,
    }
    if sys.argv[1] in peers:
        run_peer(peers[sys.argv[1]], *sys.argv[2:])
    else:
        judges[sys.argv[1]](*sys.argv[2:])

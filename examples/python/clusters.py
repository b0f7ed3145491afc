"""A sparse table of cells or samples to their nearest neighbours, clusters and a picture.

Usage: clusters.py TABLE.h5ad COUNT CLUSTERS.csv PICTURE.png
"""

import sys

import pandas
from matplotlib.figure import Figure
from sklearn.cluster import SpectralClustering
from sklearn.manifold import TSNE

import komet

table, count, output, picture = sys.argv[1:]
near = komet.ps(table, proportions=True, neighbors=32)
graph = near.to_neighbors()

clustering = SpectralClustering(
    int(count), affinity="precomputed_nearest_neighbors", n_neighbors=15, random_state=0
)
clusters = clustering.fit_predict(graph)
pandas.Series(clusters, near.ids, name="cluster").to_csv(output, index_label="id")

x, y = TSNE(metric="precomputed", init="random", perplexity=10, random_state=0).fit_transform(graph).T
figure = Figure()
figure.subplots().scatter(x, y, c=clusters, s=8, cmap="tab10")
figure.savefig(picture)

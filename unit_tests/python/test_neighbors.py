"""The graph of neighbours is scikit-learn's."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.manifold import Isomap
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer
from studies import assert_same, counts, genotypes

import komet

TABLE = np.random.default_rng(6).gamma(0.5, 1, (120, 20))


@pytest.mark.parametrize("count", [1, 15, 119])
def test_graph_is_that_of_kneighborstransformer(count):
    found = komet.ps(TABLE, neighbors=count, precision="double").to_neighbors()
    expected = KNeighborsTransformer(n_neighbors=count, metric="braycurtis").fit_transform(TABLE)
    np.testing.assert_array_equal(found.indptr, expected.indptr)
    np.testing.assert_array_equal(found.indices, expected.indices)
    np.testing.assert_allclose(found.data, expected.data, rtol=0, atol=1e-12)


def test_ties_go_by_index_after_the_vector_itself():
    graph = komet.ps([[1, 2]] * 4 + [[9, 0]], neighbors=2).to_neighbors()
    assert graph.indices.reshape(5, 3).tolist() == [[0, 1, 2], [1, 0, 2], [2, 0, 1], [3, 0, 1], [4, 0, 1]]
    assert not graph.data[:13].any()


@pytest.mark.filterwarnings("error")
def test_estimators_take_it():
    graph = komet.ps(TABLE, neighbors=15, precision="double").to_neighbors()
    classes = TABLE[:, 0] > TABLE[:, 1]
    answers = []
    for metric, data in (("precomputed", graph), ("braycurtis", TABLE)):
        votes = KNeighborsClassifier(15, metric=metric).fit(data, classes).predict_proba(data)
        clusters = DBSCAN(0.36, min_samples=3, metric=metric).fit_predict(data)
        answers.append((votes, clusters, Isomap(n_neighbors=10, metric=metric).fit(data).dist_matrix_))
    assert len(set(answers[0][1])) > 1
    for found, expected in zip(*answers, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-9)


def test_a_store_keeps_the_count(tmp_path):
    expected = komet.ld(genotypes(), neighbors=3)
    komet.ld(genotypes(), neighbors=3, output=tmp_path / "run.komet")
    stored = komet.read_store(tmp_path / "run.komet")
    assert_same(stored, expected)
    assert stored.to_neighbors()[3].indices.tolist()[:2] == [3, 31]
    assert stored.to_neighbors().nnz == 40 * 4


def test_it_needs_neighbours_and_a_distance():
    with pytest.raises(ValueError, match="neighbors=K"):
        komet.ps(counts()).to_neighbors()
    with pytest.raises(ValueError, match="no distance"):
        komet.duo(counts(), neighbors=3).to_neighbors()

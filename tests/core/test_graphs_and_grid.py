from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hf_absa.core.decoding import decode_grid, without_overlaps
from hf_absa.core.graphs import dependency_graph, linguistic_channels
from hf_absa.core.grid import GRID_LABELS, TripletTargets, fill_grid
from hf_absa.core.parsing import Parse
from hf_absa.core.schema import Candidate


@st.composite
def forests(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 9)))))
    heads = np.zeros(len(order), dtype=int)
    for at, word in enumerate(order):
        heads[word] = order[draw(st.integers(0, at))]
    return Parse(heads, tags=np.arange(len(order)) % 3, relations=1 + np.arange(len(order)) % 4)


def tree_distance(heads, first, second):
    reached = {first}
    for steps in range(4):
        if second in reached:
            return steps
        reached |= {heads[word] for word in reached} | {
            word for word, head in enumerate(heads) if head in reached
        }
    return 4


@given(st.lists(forests(), min_size=1, max_size=3))
def test_adjacency_tensors_match_a_walk_over_the_tree(parses):
    graph, channels = dependency_graph(parses), linguistic_channels(parses, tag_count=3, relation_count=5)
    for row, parse in enumerate(parses):
        heads = parse.heads.tolist()
        assert graph[row, len(heads) :].sum() == graph[row, :, len(heads) :].sum() == 0
        for i, j in product(range(len(heads)), repeat=2):
            relation = parse.relations[i] if heads[i] == j else parse.relations[j] if heads[j] == i else 0
            assert graph[row, i, j] == (i == j or relation > 0)
            assert {name: table[row, i + 1, j + 1] for name, table in channels.items()} == {
                "relation_ids": 5 if i == j else relation,
                "tag_pair_ids": parse.tags[i] * 3 + parse.tags[j],
                "tree_distances": tree_distance(heads, i, j),
                "word_distances": abs(i - j),
            }


def test_the_grid_of_one_triplet():
    grid = fill_grid(TripletTargets(4, [Candidate((0, 2), (3, 4), 2, 1.0)]))
    assert [[GRID_LABELS[cell] for cell in row] for row in grid[1:, 1:]] == [
        ["B-A", "A", "NI", "POS"],
        ["A", "I-A", "NI", "POS"],
        ["NI", "NI", "NI", "NI"],
        ["POS", "POS", "NI", "B-O"],
    ]


@given(st.data())
def test_decoding_a_filled_grid_returns_its_triplets(data):
    cuts = sorted(data.draw(st.sets(st.integers(0, 14), min_size=3)))
    spans = data.draw(st.permutations(list(pairwise(cuts))))
    aspects, opinions = spans[: len(spans) // 2], spans[len(spans) // 2 :]
    triplets = {
        Candidate(aspect, opinion, data.draw(st.integers(0, 2)), 1.0)
        for opinion in opinions
        for aspect in data.draw(st.sets(st.sampled_from(aspects), max_size=2)) or [None]
    }
    grid = fill_grid(TripletTargets(14, list(triplets))).clip(min=0)
    assert set(decode_grid(np.eye(len(GRID_LABELS))[grid])) == triplets


def test_only_a_pair_that_overlaps_on_both_sides_is_dropped():
    best, shares_opinion = Candidate((0, 2), (4, 5), 2, 0.9), Candidate((2, 3), (4, 5), 2, 0.5)
    shorter, implicit = Candidate((1, 2), (3, 5), 0, 0.8), Candidate(None, (4, 5), 2, 0.7)
    assert without_overlaps([implicit, shares_opinion, shorter, best]) == [best, shares_opinion]

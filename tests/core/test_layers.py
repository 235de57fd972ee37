"""Each layer against a plain loop written from its equations."""

from itertools import product

import pytest
import torch
from torch.nn.functional import elu, leaky_relu
from torch.testing import assert_close

from hf_absa.core.layers import BiLstm
from hf_absa.core.layers_bgat_gcn import Biaffine, GraphAttention, LinguisticChannel, MultiBranchGcn, Refining
from hf_absa.core.layers_sagcn import GraphConvolution, PointwiseConvolution, SelfAttention, enhanced_graph
from hf_absa.core.span_head import PairClassifier, SpanEncoder

WORDS, SIZE, CHANNELS = 5, 6, 3
PAIRS = list(product(range(WORDS), repeat=2))


@pytest.fixture
def states():
    torch.manual_seed(0)
    return torch.randn(2, WORDS, SIZE)


def lstm_loop(lstm, inputs):
    hidden = cell = torch.zeros(lstm.hidden_size)
    for step in inputs:
        gates = lstm.weight_ih_l0 @ step + lstm.bias_ih_l0 + lstm.weight_hh_l0 @ hidden + lstm.bias_hh_l0
        into, forget, new, out = gates.chunk(4)
        cell = into.sigmoid() * new.tanh() + forget.sigmoid() * cell
        hidden = out.sigmoid() * cell.tanh()
        yield hidden


def test_bilstm_reads_each_row_to_its_own_end(states):
    layer = BiLstm(SIZE, 4)
    output = layer(states, torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]))
    for row, length in enumerate([5, 3]):
        forwards = torch.stack(list(lstm_loop(layer.forwards, states[row, :length])))
        backwards = torch.stack(list(lstm_loop(layer.backwards, states[row, :length].flip(0)))).flip(0)
        assert_close(output[row, :length], torch.cat([forwards, backwards], 1))


def test_enhanced_graph(states):
    edges, sentiment = torch.randint(2, (1, WORDS, WORDS)).float(), torch.rand(1, WORDS) * 2 - 1
    graph = enhanced_graph(edges, sentiment, torch.tensor([[0.0, 1, 1, 0, 0]]))
    for i, j in PAIRS:
        touches_aspect = i in (1, 2) or j in (1, 2)
        assert_close(
            graph[0, i, j], edges[0, i, j] * (sentiment[0, i] + sentiment[0, j] + touches_aspect + 1)
        )


def test_graph_convolution_even_where_signed_weights_sum_to_minus_one(states):
    layer, graph = GraphConvolution(SIZE, 4), torch.randn(2, WORDS, WORDS)
    torch.nn.init.normal_(layer.bias)
    graph[1, 0] = torch.tensor([-1.0, 0, 0, 0, 0])
    for i, row in enumerate(graph[1]):
        total = sum(row[j] * (layer.linear.weight @ states[1, j]) for j in range(WORDS))
        assert_close(layer(states, graph)[1, i], torch.relu(total / (row.abs().sum() + 1) + layer.bias))


def test_self_attention_ignores_padding(states):
    layer = SelfAttention(SIZE, 8, heads=2)
    output = layer(states, torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]))
    query, key, value = layer.query_key_value(states[1, :3]).chunk(3, -1)
    for i in range(3):
        heads = []
        for head in (slice(0, 4), slice(4, 8)):
            weights = torch.stack([query[i, head] @ key[j, head] / 2 for j in range(3)]).softmax(0)
            heads.append(sum(weights[j] * value[j, head] for j in range(3)))
        assert_close(output[1, i], layer.output(torch.cat(heads)))


def test_pointwise_convolution(states):
    layer = PointwiseConvolution(SIZE)
    for i, word in enumerate(states[1]):
        expected = layer[2].weight @ elu(layer[0].weight @ word + layer[0].bias) + layer[2].bias
        assert_close(layer(states)[1, i], expected)


def test_biaffine(states):
    layer = Biaffine(SIZE, 4, CHANNELS)
    output, bilinear = layer(states), layer.bilinear.weight.reshape(CHANNELS, 4, 4).transpose(1, 2)
    linear = torch.cat([layer.aspect_term.weight, layer.opinion_term.weight], 1)
    for (i, j), k in product(PAIRS, range(CHANNELS)):
        aspect, opinion = layer.aspect(states[1, i]), layer.opinion(states[1, j])
        expected = aspect @ bilinear[k] @ opinion + linear[k] @ torch.cat([aspect, opinion])
        assert_close(output[1, k, i, j], expected + layer.aspect_term.bias[k])


def test_graph_attention(states):
    layer, edges = (
        GraphAttention(SIZE, CHANNELS),
        (torch.rand(2, WORDS, WORDS) > 0.5) | torch.eye(WORDS).bool(),
    )
    output = layer(states, edges)
    for i, k in product(range(WORDS), range(CHANNELS)):
        projected = states[1] @ layer.projection.weight[2 * k : 2 * k + 2].T
        a = torch.cat([layer.source.weight[k], layer.neighbour.weight[k]])
        scores = [leaky_relu(a @ torch.cat([projected[i], projected[j]]), 0.2).exp() for j in range(WORDS)]
        weights = torch.stack(scores) * edges[1, i]
        assert_close(output[1, k, i], weights / weights.sum())


def test_linguistic_channel(states):
    layer, ids = LinguisticChannel(7, CHANNELS), torch.randint(7, (2, WORDS, WORDS), dtype=torch.int32)
    for i, j in PAIRS:
        assert_close(layer(ids)[1, :, i, j], layer.weight[ids[1, i, j]])
        assert_close(layer.probabilities(ids)[1, :, i, j], layer.weight[ids[1, i, j]].softmax(0))


def test_multi_branch_gcn(states):
    layer, branches = MultiBranchGcn(SIZE, CHANNELS), list(torch.rand(4, 2, CHANNELS, WORDS, WORDS))
    torch.nn.init.normal_(layer.bias)
    weights = layer.linear.weight.reshape(CHANNELS, SIZE, SIZE)
    parts = [
        torch.relu(adjacency[1, k] @ states[1] @ weights[k].T + layer.bias[k])
        for adjacency, k in product(branches, range(CHANNELS))
    ]
    assert_close(layer(states, branches)[1], torch.stack(parts).mean(0))


def test_refining_equals_one_linear_layer_on_the_concatenation(states):
    layer, edges = Refining(SIZE, CHANNELS, 10), torch.randn(2, CHANNELS, WORDS, WORDS)
    row, column, r = layer.row.weight, layer.column.weight, edges[1].permute(1, 2, 0)
    weight = torch.cat(
        [row[:, :SIZE], column[:, :SIZE], layer.edge.weight, row[:, SIZE:], column[:, SIZE:]], 1
    )
    for i, j in PAIRS:
        joined = torch.cat([states[1, i], states[1, j], r[i, j], r[i, i], r[j, j]])
        assert_close(layer(states, edges)[1, i, j], weight @ joined + layer.row.bias)


def test_span_encoder(states):
    layer = SpanEncoder(SIZE, 4, max_words=3)
    first, last, inner = layer.first_last_mean(states[1]).chunk(3, -1)
    for i, j in (pair for pair in PAIRS if 0 <= pair[1] - pair[0] < 3):
        expected = torch.relu(first[i] + last[j] + inner[i : j + 1].mean(0) + layer.width.weight[j - i])
        assert_close(layer(states)[1, i * 3 + j - i], expected)


def test_pair_classifier(states):
    layer, grid = PairClassifier(SIZE, CHANNELS, dropout=0.0), torch.randn(2, WORDS, WORDS, CHANNELS)
    aspects, opinions = [(0, 0), (1, 2), (4, 4)], [(2, 3), (1, 1)]
    gap_ids = [[49, 49], [24, 24], [23, 21]]  # implicit; overlapping; the opinion 1 and 3 words earlier
    ends = (torch.tensor([spans, spans]) for spans in (aspects, opinions))
    output = layer(states[:, :3], states[:, 3:], *ends, grid)
    for a, o in product(range(3), range(2)):
        aspect, opinion = layer.aspect(states[1, a]), layer.opinion(states[1, 3 + o])
        corners = torch.cat([grid[1, i, j] for i in aspects[a] for j in opinions[o]])
        hidden = aspect + opinion + layer.product(aspect * opinion) + layer.corners(corners)
        assert_close(output[1, a, o], layer.output(torch.relu(hidden + layer.gap.weight[gap_ids[a][o]])))

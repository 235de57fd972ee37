from .configuration_base import AspectSentimentConfig


class BgatGcnConfig(AspectSentimentConfig):
    """The paper is `graph_size=500, use_span_head=False, implicit_aspects=False`.

    Args:
        graph_size: The width of the BiLSTM, the biaffine layer, the GAT and the GCN.
        use_parse: Off, the three channels that need a parse go, and the GAT attends over all words.
        use_span_head: Decode with the span-pair head instead of the paper's grid decoder.
        implicit_aspects: Also find opinions whose aspect is not named.
        max_span_words: The longest aspect or opinion that the span head can find.
        min_kept_spans, max_kept_spans: The span head pairs one aspect and one opinion for every four
            words of a window, within these bounds.
        biaffine_loss_weight, linguistic_loss_weight: Alpha and beta of Eq. 47.
        polarity_cell_weight: The weight of the three polarity labels in the grid's loss.
        tag_count, relation_count: The sizes of the parser's vocabularies.
    """

    model_type = "bgat-gcn"
    model_class_name = "BgatGcnForTripletExtraction"

    graph_size: int = 256
    use_bilstm: bool = True
    use_parse: bool = True
    use_span_head: bool = True
    implicit_aspects: bool = True
    span_size: int = 256
    max_span_words: int = 14
    min_kept_spans: int = 8
    max_kept_spans: int = 20
    biaffine_loss_weight: float = 0.1
    linguistic_loss_weight: float = 0.01
    polarity_cell_weight: float = 2.0
    tag_count: int = 64
    relation_count: int = 64

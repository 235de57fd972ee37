from .configuration_base import AspectSentimentConfig


class SagcnConfig(AspectSentimentConfig):
    """The defaults are the paper's architecture.

    Args:
        lstm_size: Units in each direction. The GCN and the attention are twice as wide.
        use_sentic, use_aspect, use_semantic_module: The paper's three ablations: lexicon scores in the
            graph, the aspect's mean embedding in both branches, and the attention branch.
        mark_aspect: Not in the paper. Adds a learned vector to the encoder's input at the aspect's words,
            so that the encoder knows which occurrence of a repeated aspect is meant.
    """

    model_type = "sagcn"
    model_class_name = "SagcnForAspectClassification"

    dropout: float = 0.3
    lstm_size: int = 300
    gcn_layers: int = 2
    attention_heads: int = 6
    use_sentic: bool = True
    use_aspect: bool = True
    use_semantic_module: bool = True
    mark_aspect: bool = False

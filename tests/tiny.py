"""Small random models and made-up labelled text, for tests that need no trained weights."""

import json
import random
import string

import torch
from transformers import AutoConfig, AutoModel, BertTokenizer

import hf_absa

ASPECTS = ["soup", "staff", "room", "screen", "battery", "price", "bread", "seat"]
OPINIONS = {"positive": ["great", "lovely", "superb"], "negative": ["awful", "poor", "nasty"]}
TEXTS = ["Poor seat", "The soup was great, but the staff in room 9 didn't care at all.", "Superb!"]
SMALL_HEADS = {
    "sagcn": {"lstm_size": 12, "attention_heads": 2},
    "bgat-gcn": {"graph_size": 20, "span_size": 24},
}


def tokenizer():
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "was", "but", *ASPECTS]
    words += [*OPINIONS["positive"], *OPINIONS["negative"], *string.ascii_lowercase, *string.punctuation]
    words += [f"##{letter}" for letter in string.ascii_lowercase]
    return BertTokenizer(vocab={word: index for index, word in enumerate(words)})


def encoder(kind="bert", vocab_size=128):
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}
    if kind == "modernbert":
        sizes |= {"local_attention": 8, "pad_token_id": 0, "cls_token_id": 2, "sep_token_id": 3}
        sizes |= {"bos_token_id": 2, "eos_token_id": 3}
    torch.manual_seed(0)
    return AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=vocab_size, **sizes))


def model(kind, base=None, **settings):
    classes = {"sagcn": hf_absa.SagcnForAspectClassification, "bgat-gcn": hf_absa.BgatGcnForTripletExtraction}
    return classes[kind].from_encoder(base or encoder(), **SMALL_HEADS[kind] | settings).eval()


def first_word_as_aspect(kind, texts):
    return [[(0, len(text.split()[0]))] for text in texts] if kind == "sagcn" else None


def reviews(count, seed=0):
    """Records in the findings format."""
    rng = random.Random(seed)
    for _ in range(count):
        text, findings = "", []
        for aspect in rng.sample(ASPECTS, rng.choice([1, 1, 2])):
            label = rng.choice(list(OPINIONS))
            opinion = rng.choice(OPINIONS[label])
            text += " but the " if text else "The "
            found = {"aspect_start": len(text), "aspect_end": len(text) + len(aspect), "label": label}
            text += f"{aspect} was {opinion}"
            findings.append(found | {"opinion_start": len(text) - len(opinion), "opinion_end": len(text)})
        yield {"text": text + ".", "findings": findings}


def write_reviews(path, count, seed=0):
    path.write_text("".join(json.dumps(record) + "\n" for record in reviews(count, seed)))
    return path


def assert_same_findings(first, second, tolerance=2e-3):
    def without_score(results):
        return [[found | {"score": None} for found in findings] for findings in results]

    assert without_score(first) == without_score(second)
    for ours, theirs in zip(first, second, strict=True):
        for one, other in zip(ours, theirs, strict=True):
            assert abs((one["score"] or 0) - (other["score"] or 0)) <= tolerance

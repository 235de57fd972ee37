# The small ready model for triplets. Add model-labelled reviews with --extra_train_file.
model_type: bgat-gcn
encoder: sentence-transformers/all-MiniLM-L6-v2
encoder_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
encoder_config: {attention_probs_dropout_prob: 0.0}
config: {graph_size: 96, span_size: 192}
lora_rank: 64

dataset_name:
  - aste-d2/14res
  - aste-d2/14lap
  - aste-d2/15res
  - aste-d2/16res
  - dmaste/beauty
  - dmaste/electronics
  - dmaste/fashion
  - dmaste/home
  - dmaste/book
  - dmaste/grocery
  - dmaste/pet
  - dmaste/toy
  - entire-space/14res-no-triplet
  - entire-space/14lap-no-triplet
held_out_file: benchmarks/data/verdicts.jsonl
extra_augment: {fragments: 4000, verdicts: 2000, facts: 300, contrasts: 2000, negations: 1000, joins: 1000}
augment: {fragments: 700, verdicts: 700, facts: 120, contrasts: 400, behaviours: 250, negations: 200, joins: 500}

per_device_train_batch_size: 32
learning_rate: 1.2e-3
head_learning_rate: 1e-3
extra_epochs: 4
num_train_epochs: 3
rate_after_extra: 0.3
output_dir: out/bgat-gcn-small

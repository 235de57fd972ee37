# A base-size model for triplets in many domains. Add model-labelled reviews with --extra_train_file.
model_type: bgat-gcn
encoder: FacebookAI/roberta-base
encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
encoder_config: {attention_probs_dropout_prob: 0.0, hidden_dropout_prob: 0.0}
config: {graph_size: 128, span_size: 256}
lora_rank: 16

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
extra_augment: {fragments: 2500, verdicts: 1500, facts: 250, contrasts: 1000, behaviours: 400, negations: 600, joins: 600, capitals: 1500}
augment: {fragments: 700, verdicts: 700, facts: 120, contrasts: 400, behaviours: 250, negations: 200, joins: 400, capitals: 500}

per_device_train_batch_size: 24
learning_rate: 8e-4
head_learning_rate: 1e-3
extra_epochs: 1
num_train_epochs: 2
rate_after_extra: 0.4
output_dir: out/bgat-gcn-base

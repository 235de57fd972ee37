# The small ready model for given aspects. Add model-labelled aspects with --extra_train_file.
model_type: sagcn
encoder: sentence-transformers/all-MiniLM-L6-v2
encoder_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
encoder_config: {attention_probs_dropout_prob: 0.0}
config: {lstm_size: 96, dropout: 0.1, mark_aspect: true}
window_words: 85
lora_rank: 64

dataset_name:
  - laptop
  - restaurant
  - twitter
  - mams
  - dmaste/beauty
  - dmaste/electronics
  - dmaste/fashion
  - dmaste/home
extra_augment: {contrasts: 2500, joins: 1500, fragments: 1500}
augment: {contrasts: 500, behaviours: 500, joins: 500, fragments: 500}

per_device_train_batch_size: 64
learning_rate: 1e-3
head_learning_rate: 5e-4
extra_epochs: 3
num_train_epochs: 1
rate_after_extra: 0.15
output_dir: out/sagcn-small

# A base-size model for given aspects in many domains. Add model-labelled aspects with --extra_train_file.
model_type: sagcn
encoder: FacebookAI/roberta-base
encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
encoder_config: {attention_probs_dropout_prob: 0.0, hidden_dropout_prob: 0.0}
config: {lstm_size: 96, dropout: 0.1, mark_aspect: true}
window_words: 85
lora_rank: 16

dataset_name:
  - laptop
  - restaurant
  - twitter
  - mams
  - dmaste/beauty
  - dmaste/electronics
  - dmaste/fashion
  - dmaste/home
extra_augment: {contrasts: 2500, behaviours: 1000, joins: 1500, fragments: 1500, capitals: 3000}

per_device_train_batch_size: 32
learning_rate: 7e-4
head_learning_rate: 5e-4
extra_epochs: 1
num_train_epochs: 0 # no second stage
output_dir: out/sagcn-base

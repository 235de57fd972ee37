# SAGCN on one corpus, with RoBERTa-base and a marked aspect. Add --dataset_name.
model_type: sagcn
encoder: FacebookAI/roberta-base
config: {mark_aspect: true}
window_words: 85
per_device_train_batch_size: 32
learning_rate: 2e-5
head_learning_rate: 3e-4
num_train_epochs: 6
output_dir: out/sagcn

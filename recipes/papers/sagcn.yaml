# The paper's SAGCN on BERT-base. Add --dataset_name, and SenticNet 7 as --lexicon.
model_type: sagcn
encoder: google-bert/bert-base-uncased
config: {lstm_size: 300, gcn_layers: 2, dropout: 0.3}
window_words: 85
per_device_train_batch_size: 32
learning_rate: 2e-5
head_learning_rate: 3e-4
num_train_epochs: 6
output_dir: out/sagcn

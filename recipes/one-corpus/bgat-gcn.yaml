# Triplets on one corpus, with RoBERTa-base and the span head. Add --dataset_name.
model_type: bgat-gcn
encoder: FacebookAI/roberta-base
config: {implicit_aspects: false}
per_device_train_batch_size: 16
learning_rate: 3e-5
head_learning_rate: 1e-3
num_train_epochs: 20
output_dir: out/bgat-gcn

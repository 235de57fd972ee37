# The paper's BiLSTM-BGAT-GCN on BERT-base, with the grid decoder. Add --dataset_name.
model_type: bgat-gcn
encoder: google-bert/bert-base-uncased
config: {graph_size: 500, use_span_head: false, implicit_aspects: false}
per_device_train_batch_size: 16
learning_rate: 3e-5
head_learning_rate: 1e-3
num_train_epochs: 20
output_dir: out/bgat-gcn

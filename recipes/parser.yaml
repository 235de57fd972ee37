# The compact tagger and parser in every ready model. Needs the teacher installed, and review text:
#   python -m hf_absa.training.parser recipes/parser.yaml --text_file reviews.txt
teacher: en_core_web_lg
width: 48
depth: 2
epochs: 4
batch_size: 24
learning_rate: 3e-3
output_dir: out/parser

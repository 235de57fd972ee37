import pytest
from datasets import ClassLabel, Dataset, DatasetDict

from hf_absa.data.hub_datasets import load_splits
from hf_absa.data.reading import read_examples

pytestmark = pytest.mark.usefixtures("offline_datasets")
ROWS = {
    "text": ["tea, cup"] * 2,
    "span": ["tea", "cup"],
    "label": ["positive", "negative"],
    "ordinal": [0, 0],
}
EXPECTED = [[("tea", None, "positive"), ("cup", None, "negative")]]


def test_a_saved_dataset_is_all_training_data(tmp_path, terms):
    Dataset.from_dict(ROWS).save_to_disk(tmp_path / "saved")
    splits = load_splits(str(tmp_path / "saved"))
    assert list(splits) == ["train"] and terms(splits["train"]) == EXPECTED


def test_splits_are_renamed_or_counted_as_left_out(tmp_path, caplog):
    rows, unlabelled = Dataset.from_dict(ROWS), Dataset.from_dict(ROWS | {"label": ["", ""]})
    DatasetDict(train=rows, dev=rows, trial=rows, test=unlabelled).save_to_disk(tmp_path / "saved")
    splits = load_splits(str(tmp_path / "saved"))
    assert {name: len(examples) for name, examples in splits.items()} == {
        "train": 1,
        "validation": 1,
        "test": 0,
    }
    assert "left out 1 texts of the split 'trial'" in caplog.text
    assert "left out 2 test rows" in caplog.text


def test_class_numbers_are_read_by_their_names(tmp_path, terms):
    dataset = Dataset.from_dict(ROWS).cast_column("label", ClassLabel(names=["positive", "negative"]))
    assert list(dataset["label"]) == [0, 1]
    file = tmp_path / "folder/train.parquet"
    dataset.to_parquet(file)
    assert terms(load_splits(str(file.parent))["train"]) == terms(read_examples(file)) == EXPECTED


def test_a_folder_of_files_is_read_like_the_files(tmp_path, terms):
    folder = tmp_path / "folder"
    folder.mkdir()
    (folder / "train.csv").write_text("text;aspect;label\ntea, cup;tea;POS\ntea, cup;cup;NEG\n")
    (folder / "dev.csv").write_text("text,aspect,label\nNone,,\n")
    splits = load_splits(str(folder))
    assert terms(splits["train"]) == EXPECTED
    assert [(example.text, example.source) for example in splits["validation"]] == [("None", str(folder))]
    (folder / "test.csv").write_text("text,aspect,label\ntea,cup,POS\n")
    with pytest.raises(ValueError, match=r"test\.csv, line 2: 'cup' does not occur"):
        load_splits(str(folder))


def test_a_bad_row_is_named_by_split_and_number(tmp_path):
    Dataset.from_dict(ROWS | {"ordinal": [0, 3]}).save_to_disk(tmp_path / "saved")
    with pytest.raises(ValueError, match="saved, train row 2: 'cup' occurs 1 times"):
        load_splits(str(tmp_path / "saved"))


def test_a_mistyped_name_lists_the_corpora():
    with pytest.raises(ValueError, match=r"aste-d2/14rest .*The public corpora are: laptop"):
        load_splits("aste-d2/14rest")

"""Labels in an Arrow table, as Parquet files and `datasets` hold them."""

from collections import Counter

import pyarrow

from hf_absa.data.formats.columns import PLAIN_TABLE, SETFIT, find_columns
from hf_absa.data.records import LabelFile, find_layout, read_records, unknown_layout
from hf_absa.data.tables_rows import cell_text


def inspect_rows(table: pyarrow.Table, source: str, unit: str = "row") -> LabelFile:
    from datasets import ClassLabel, Features  # slow to import, and most files do not need it

    rows = table.to_pylist()
    for column, feature in Features.from_arrow_schema(table.schema).items():
        if isinstance(feature, ClassLabel):
            names = dict(enumerate(feature.names))
            for row in rows:
                row[column] = names.get(row[column])  # -1 stands for no label
    records = list(enumerate(rows, start=1))
    if not (layout := find_layout(records or [(0, dict.fromkeys(table.column_names, ""))])):
        raise unknown_layout(source, table.column_names)
    if rows and layout in (PLAIN_TABLE, SETFIT):
        columns = find_columns(tuple(table.column_names))
        terms = [row[columns["aspect"]] for row in rows if "aspect" in columns]
        # Published datasets often keep their test labels back.
        if any(terms) and not any(cell_text(row[columns["label"]]) for row in rows):
            return LabelFile(
                layout.name, [], [], source, Counter({f"{unit}s with no labels at all": len(rows)})
            )
    return read_records(layout, records, source, unit)

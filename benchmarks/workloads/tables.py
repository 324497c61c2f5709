"""Reading a learner's table, beside pandas told the encoding, separator and decimal mark in advance."""

import io
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.workload import Race, Workload
from engine.data import read_table


def table(rows: int, columns: int, text_columns: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(4)).add_prefix("x")
    for name in frame.columns[columns - text_columns :]:
        frame[name] = rng.choice(["青绿", "乌黑", "浅白"], rows)
    return frame


def read_text(
    rows: int,
    text_columns: int = 1,
    encoding: str = "utf-8",
    sep: str = ",",
    decimal: str = ".",
    quoting: int = 0,
) -> Race:
    text = table(rows, 20, text_columns).to_csv(index=False, sep=sep, decimal=decimal, quoting=quoting)
    content = text.encode(encoding)

    def read_with(engine: str) -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(content), encoding=encoding, sep=sep, decimal=decimal, engine=engine)

    peers = {"pandas": lambda: read_with("c"), "pandas (pyarrow)": lambda: read_with("pyarrow")}
    return Race(lambda: read_table(content, "table.csv"), peers, agree)


def read_workbook(rows: int) -> Race:
    table(rows, 20, 1).to_excel(file := io.BytesIO(), index=False)
    content = file.getvalue()
    return Race(
        lambda: read_table(content, "table.xlsx"),
        {"pandas": lambda: pd.read_excel(io.BytesIO(content), engine="calamine")},
        agree,
    )


def agree(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    return ours.equals(theirs)


# Both sides leave a workbook to Calamine.
WORKLOADS = [
    Workload("Read CSV, 100×20", 2, partial(read_text, 100)),
    Workload("Read CSV, 100,000×20", 2, partial(read_text, 100_000)),
    Workload("Read CSV, 100,000×20, decimal commas", 2, partial(read_text, 100_000, sep=";", decimal=",")),
    Workload("Read CSV, 100,000×20, quoted text", 2, partial(read_text, 100_000, quoting=2)),
    Workload("Read CSV, 100,000×20, GBK categories", 2, partial(read_text, 100_000, 20, "gbk")),
    Workload("Read Excel, 5,000×20", 1, partial(read_workbook, 5_000)),
]

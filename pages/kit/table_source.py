"""The learner's own table: pasted, uploaded or typed. It lives in the session and is never stored."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st

from engine import InputError
from engine.data import read_table
from engine.data.dataset import Needs
from engine.data.decoding import CODE_PAGES, samples
from pages.kit.kept import kept_widget
from pages.kit.language import explain, words

WAYS = ("paste", "upload", "grid")
WORKBOOK_ENDINGS = (".xlsx", ".xls", ".xlsm")
FILE_TYPES = [".csv", ".tsv", ".txt", ".md", *WORKBOOK_ENDINGS]
GRID_ROWS, GRID_COLUMNS = 8, 10


@dataclass
class OwnTable:
    content: bytes
    filename: str
    # The learner's answers to what the file leaves open, as keywords of `read_table`.
    options: dict[str, Any]
    id: str = field(init=False)
    frame: pd.DataFrame | None = field(init=False, default=None)
    error: InputError | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.id = secrets.token_hex(4)
        try:
            self.frame = read_table(self.content, self.filename, **self.options)
        except InputError as error:
            self.error = error.with_traceback(None)
        # Arrow would keep its working memory, ten times the file, for each thread that has read one.
        pa.default_memory_pool().release_unused()

    @cached_property
    def samples(self) -> dict[str, str]:
        return samples(self.content)


def current_table() -> OwnTable | None:
    return st.session_state.get("own_table")


def _take(content: bytes, filename: str, **options: Any) -> None:
    """A table that cannot be read leaves the one before it in use."""
    table = OwnTable(content, filename, options)
    st.session_state["refused_table"] = table if table.error else None
    if table.error is None:
        st.session_state["own_table"] = table
    # The demo and the worked solution both show it.
    st.rerun()


def table_source(place: str, needs: Needs) -> None:
    t = words("table")
    way = st.segmented_control(
        t("way"), WAYS, required=True, format_func=lambda way: t(f"way.{way}"), label_visibility="collapsed",
        **kept_widget(f"{place}.way", WAYS[0]),
    )  # fmt: skip
    if way == "upload":
        key = f"{place}.file"
        st.file_uploader(t("upload"), FILE_TYPES, key=key, on_change=_take_upload, args=(key,))
    elif way == "grid":
        _grid(place)
    else:
        _paste(place, needs)

    if refused := st.session_state.get("refused_table"):
        explain(refused.error)
        _offer(f"{place}.refused", refused, _ways_out(refused, refused.error))


def _ways_out(table: OwnTable, error: InputError) -> dict[str, dict[str, Any]]:
    """The choices that would settle an error, by their labels."""
    t, details = words("table"), error.details
    if error.cause in ("table.stray_word", "table.mixed_units", "table.mixed_marks"):
        columns = (*table.options.get("text_columns", ()), details["column"])
        return {t("as_categories", column=details["column"]): {"text_columns": columns}}
    if error.cause == "table.ambiguous_comma":
        return {t("decimal_comma"): {"decimal": ","}, t("thousands_comma"): {"decimal": "."}}
    if error.cause == "table.encoding":
        return _encodings(table)
    sheets: Any = details.get("sheets", ())
    return {t("sheet", name=name): {"sheet": name} for name in sheets} | _by_line(table)


def _encodings(table: OwnTable, in_use: str | None = None) -> dict[str, dict[str, Any]]:
    return {
        words("table")("encoding", name=CODE_PAGES[encoding], sample=sample): {"encoding": encoding}
        for encoding, sample in table.samples.items()
        if encoding != in_use
    }


def _by_line(table: OwnTable) -> dict[str, dict[str, Any]]:
    if table.filename.lower().endswith(WORKBOOK_ENDINGS):
        return {}
    is_on = table.options.get("one_column", False)
    return {words("table")("by_column" if is_on else "by_line"): {"one_column": not is_on}}


def offer_other_readings(place: str, table: OwnTable, frame: pd.DataFrame) -> None:
    """Buttons to overrule what the reader had to judge for itself."""
    has_header, encoding = frame.attrs["header"], frame.attrs["encoding"]
    encodings = _encodings(table, encoding) if encoding in CODE_PAGES else {}
    header = {words("table")("no_header" if has_header else "has_header"): {"header": not has_header}}
    _offer(f"{place}.reading", table, header | _by_line(table) | encodings)


def _offer(place: str, table: OwnTable, choices: dict[str, dict[str, Any]]) -> None:
    with st.container(horizontal=True):
        for index, (label, options) in enumerate(choices.items()):
            if st.button(label, key=f"{place}.{index}", size="small"):
                _take(table.content, table.filename, **table.options | options)


def _take_upload(key: str) -> None:
    if file := st.session_state[key]:
        _take(file.getvalue(), file.name)


def _paste(place: str, needs: Needs) -> None:
    t, key = words("table"), f"{place}.pasted"
    st.session_state.setdefault(key, st.session_state.get("pasted_table", ""))
    pasted = st.text_area(t("paste"), key=key, placeholder=t(f"example.{_example(needs)}"), height=140)
    st.session_state["pasted_table"] = pasted
    if st.button(t("use"), key=f"{place}.use_pasted", type="primary"):
        _take(pasted.encode("utf-8-sig"), "pasted.txt")


def _example(needs: Needs) -> str:
    """Which example shows the kind of table that is wanted."""
    match needs:
        case Needs(role="weights" | "documents") | Needs(role="samples", target=None):
            return needs.role
        case Needs(target=None):
            return "values" if needs.max_features == 1 else "points"
        case Needs(role="scores"):
            return "scores"
        case Needs(role="predictions", target="number"):
            return "predicted_numbers" if needs.min_features == 1 else "two_models"
        case Needs(role="predictions"):
            return "predicted_classes"
        case Needs(features="categories"):
            return "category_and_number" if needs.target == "number" else "categories"
    return "regression" if needs.target == "number" else "classification"


def _grid(place: str) -> None:
    t, key = words("table"), f"{place}.grid"
    # The editor reports changes against the cells it started from, so those stay put while it is shown.
    if key not in st.session_state:
        blank = pd.DataFrame("", range(GRID_ROWS), [chr(ord("A") + i) for i in range(GRID_COLUMNS)])
        st.session_state[f"{key}.start"] = st.session_state.get("typed_table", blank)
    st.caption(t("grid"))
    cells = st.data_editor(st.session_state[f"{key}.start"], key=key, num_rows="dynamic", hide_index=True)
    st.session_state["typed_table"] = cells.reset_index(drop=True)
    if st.button(t("use"), key=f"{place}.use_grid", type="primary"):
        _take(cells.to_csv(sep="\t", header=False, index=False).encode("utf-8-sig"), "typed.tsv")

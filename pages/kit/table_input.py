"""The shared table control: where the table comes from, how it was read, and which columns to use."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from engine import InputError
from engine.data import choosing
from engine.data.choosing import Choice
from engine.data.dataset import MAX_COLUMNS, MAX_ROWS, Dataset, Needs
from pages.kit.language import explain, language, words
from pages.kit.table_source import current_table, offer_other_readings, table_source
from quizzes.templating import escape_markdown

PREVIEW_ROWS = 200


@dataclass
class _Selection:
    """What was chosen from one table for one kind of need. Lessons with the same need share it."""

    table_id: str
    choice: Choice
    targets: list[str]
    features: list[str]


def table_input(place: str, needs: Needs) -> Dataset | None:
    """The chosen columns, as the same object for as long as nothing changes. None until they suit."""
    t, table = words("table"), current_table()
    with st.expander(t("change" if table else "give"), expanded=table is None, icon=":material/table:"):
        table_source(place, needs)
        st.caption(t("limits", rows=f"{MAX_ROWS:,}", columns=MAX_COLUMNS))
    st.caption(t("needs", needs=needs, rows=f"{needs.max_rows:,}", capped=needs.max_features < MAX_COLUMNS))
    if table is None or table.frame is None:
        return None

    _preview(table.frame)
    offer_other_readings(place, table, table.frame)
    selections = st.session_state.setdefault("column_choices", {})
    if needs not in selections or selections[needs].table_id != table.id:
        selections[needs] = _Selection(
            table.id,
            choosing.suggest(table.frame, needs),
            choosing.target_candidates(table.frame, needs),
            choosing.feature_candidates(table.frame, needs),
        )
    selection = selections[needs]
    _pick_columns(f"{place}.{table.id}", table.frame, needs, selection)

    # One slot for the demo and one for the worked solution, so that old selections do not pile up.
    slot, wanted = f"dataset.{place.partition('.')[0]}", (table.id, needs, selection.choice)
    if st.session_state.get(slot, (None,))[0] != wanted:
        try:
            st.session_state[slot] = wanted, choosing.select(table.frame, needs, selection.choice)
        except InputError as error:
            explain(error)
            return None
    return st.session_state[slot][1]


def _preview(frame: pd.DataFrame) -> None:
    numeric = frame.select_dtypes("number").columns
    st.caption(
        words("table")("read_as", rows=f"{len(frame):,}", columns=frame.shape[1], numeric=len(numeric))
    )
    # "plain" shows every digit that was read.
    formats = {name: st.column_config.NumberColumn(format="plain") for name in numeric}
    st.dataframe(frame.head(PREVIEW_ROWS), height=180, hide_index=True, column_config=formats)
    for note in frame.attrs["notes"]:
        st.caption(escape_markdown(note[language()]))


def _pick_columns(place: str, frame: pd.DataFrame, needs: Needs, selection: _Selection) -> None:
    t = words("table")

    def bound(name: str, value: object) -> dict:
        key = f"{place}.{name}"
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: _choose(selection, name, st.session_state[key])}

    choice = selection.choice
    with st.container(horizontal=True):
        if needs.target and selection.targets:
            label = t("target.number" if needs.target == "number" else "target.classes")
            st.selectbox(label, selection.targets, width=200, **bound("target", choice.target))
        if needs.target == "binary" and choice.target:
            names = choosing.class_names(frame, choice.target)
            positive = choice.positive if choice.positive in names else names[-1]
            selection.choice = Choice(choice.target, choice.features, positive)
            st.selectbox(t("positive"), names, width=160, **bound("positive", positive))
        if needs.max_features:
            offered = [name for name in selection.features if name != choice.target]
            label, placeholder = t(f"role.{needs.role}"), t("choose")
            st.multiselect(
                label, offered, placeholder=placeholder, **bound("features", list(choice.features))
            )


def _choose(selection: _Selection, name: str, value: Any) -> None:
    change: dict[str, Any] = {name: tuple(value) if name == "features" else value}
    choice = replace(selection.choice, **change)
    if choice.target in choice.features:
        # The old target and the new one trade places, so that changing back loses no feature.
        traded = {*choice.features, selection.choice.target} - {choice.target}
        choice = replace(choice, features=tuple(f for f in selection.features if f in traded))
    selection.choice = choice

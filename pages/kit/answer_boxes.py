"""A question's answer boxes, each with how it was read and, once marked, what was found."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from markupsafe import Markup

from pages.kit.language import language, words
from pages.kit.words import LABELS, read_texts
from quizzes.floor import floor_at
from quizzes.marking import read_answer
from quizzes.progress.records import StepMark, Text
from quizzes.question import Question
from quizzes.reading import LONGEST_ANSWER, Unreadable
from quizzes.steps import Step
from quizzes.templating import LANGUAGES, num

LIVE_PAUSE = "600ms"


def answer_boxes(
    question: Question,
    key: str,
    answers: Mapping[str, str],
    marks: Mapping[str, StepMark],
    on_answer: Callable[[str, str], None],
    live: bool = False,
) -> None:
    """`answers` is the draft, which `on_answer(step name, text)` must keep up to date.

    It is called when a box is left and, if `live`, at each pause in the typing too.
    """
    for step in question.steps:
        catch_up = partial(_catch_up, f"{key}.{step.name}", partial(on_answer, step.name))
        missed = catch_up()
        text = answers.get(step.name, "") if missed is None else missed
        _box(question, step, f"{key}.{step.name}.{language()}", text, catch_up, live)
        with st.container(key=f"mark_{key}_{step.name}"):
            if step.name in marks:
                show_mark(marks[step.name])
    if any(step.kind in ("number", "percent") for step in question.steps):
        st.caption(words("card")("precision"))


def _catch_up(key: str, on_text: Callable[[str], None]) -> str | None:
    """Report a box's text if it is new, and return it.

    A click elsewhere can stop a run in the middle of the box's callback, so each run looks again.
    """
    news = None
    for box in (f"{key}.{lang}" for lang in LANGUAGES):
        if box in st.session_state and (text := st.session_state[box] or "") != _reported().get(box, text):
            on_text(text)
            _reported()[box] = news = text
    return news


def _reported() -> dict[str, str]:
    return st.session_state.setdefault("reported", {})


def _box(question: Question, step: Step, key: str, text: str, report: Callable[[], Any], live: bool) -> None:
    t, lang = words("card"), language()
    label = question.step_label(step, lang) or t("choose")
    value = None if step.kind == "choice" and text not in step.options else text
    # Setting it on every run would overwrite what is being typed.
    if is_set := st.session_state.get(key) != value:
        st.session_state[key] = value
    # After Back, the browser may draw the box afresh while the server still holds its text.
    default = None if is_set else value
    _reported()[key] = value or ""

    if step.kind == "choice":
        names = {option: question.option_label(option, lang) for option in step.options}
        index = None if default is None else step.options.index(default)
        st.radio(
            label, step.options, index, names.__getitem__, key, on_change=report,
            label_visibility="collapsed" if question.is_concept else "visible",
            horizontal=not question.is_concept and max(map(len, names.values())) < 24,
        )  # fmt: skip
        return
    label += t("in_percent") * (step.kind == "percent") + t("looser") * (step.figures < 3)
    # The reading stands beside the box, so that its arrival never moves the button under the pointer.
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, key=f"box_{key}"):
        st.text_input(
            label, default or "", LONGEST_ANSWER, key, on_change=report, autocomplete="off", width=340,
            live=live and LIVE_PAUSE,
        )  # fmt: skip
        st.caption(_reading(step, text))


def is_readable(step: Step, text: str) -> bool:
    try:
        read_answer(step, text)
    except Unreadable:
        return False
    return True


def _reading(step: Step, text: str) -> str:
    if not text.strip():
        return ""
    if not is_readable(step, text):
        return words("card")("not_read")
    value = float(read_answer(step, text))
    with floor_at(0):
        shown = num(value) if float(f"{value:.6g}") == value else num(value, 6)
    return words("card")("read_as", value=shown, percent=step.kind == "percent")


def stored_markdown(text: Text) -> str:
    """Stored text may come from an imported file, so it must not make the browser fetch an image."""
    return text[language()].replace("![", "! [")


def show_mark(found: StepMark) -> None:
    t = words("card")
    reason = t(f"nudge.{found.nudge}") if found.nudge else ""
    if found.mistake_name:
        reason += t("named", name=Markup(stored_markdown(found.mistake_name)))
    if found.explanation:
        reason += stored_markdown(found.explanation)

    match found.verdict:
        case "correct":
            st.success(f"{t('correct')} {reason}", icon=":material/check_circle:")
        case "follow_through":
            st.info(t("follow_through"), icon=":material/subdirectory_arrow_right:")
        case "imprecise":
            st.warning(t("imprecise"), icon=":material/straighten:")
        case "unreadable":
            cause = f"unreadable.{found.cause}"
            st.warning(
                t(cause if cause in read_texts(LABELS / "card.toml") else "not_read"), icon=":material/help:"
            )
        case "wrong":
            st.error(f"{t('wrong')} {reason}", icon=":material/cancel:")

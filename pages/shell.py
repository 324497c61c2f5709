"""What surrounds every page: the language, the navigation and the page's title."""

import importlib
from contextlib import suppress
from functools import partial

import streamlit as st

from pages import catalog, lesson_page
from pages.kit import saving
from pages.kit.browser import prepare_page
from pages.kit.language import language, settle_language, words
from pages.kit.sign_in import turned_away
from pages.kit.warming import warm_up_the_rest
from pages.sidebar import show_sidebar
from quizzes.progress.errors import ProgressError

# Each is a module of `pages.study` with a `show()`, and has this icon.
STUDY_PAGES = {
    "home": "home",
    "review": "event_repeat",
    "practice": "edit",
    "exam": "timer",
    "mistakes": "edit_note",
    "progress": "insights",
    "formulas": "function",
    "search": "search",
}


def _study_page(name: str) -> None:
    try:
        importlib.import_module(f"pages.study.{name}").show()
    except ProgressError as error:
        saving.explain_outage(error)


def _lesson_page(lesson: catalog.Lesson) -> None:
    lesson_page.show(lesson)
    if st.session_state.get("bookmarked") != lesson.id:
        from quizzes.progress import profile

        # A lesson is no place for a message about a bookmark.
        with suppress(ProgressError):
            saving.write(profile.change, "last_lesson", lesson.id, saving.now().at)
        st.session_state["bookmarked"] = lesson.id


def show() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=270)
    settle_language()
    t, lang = words("shell"), language()
    pages = {
        name: st.Page(
            partial(_study_page, name), title=t(f"page.{name}"), url_path=name, default=name == "home"
        )
        for name in STUDY_PAGES
    } | {
        name: st.Page(partial(_lesson_page, lesson), title=lesson.title[lang], url_path=name)
        for name, lesson in catalog.lessons().items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    name = page.url_path or "home"
    st.session_state.update(pages=pages, just_arrived=st.session_state.get("page") != name, page=name)
    st.set_page_config(page_title=f"{page.title} · ML Études")
    prepare_page(name, lang)
    if turned_away():
        return
    show_sidebar(name, STUDY_PAGES)
    st.session_state["has_unsaved_notice"] = False
    notice = st.container(key="notice")
    page.run()
    if not st.session_state["has_unsaved_notice"]:
        with notice:
            saving.unsaved_notice()
    if news := st.session_state.pop("announce", None):
        st.toast(news, icon=":material/check:")
    warm_up_the_rest()

from dataclasses import replace

import pytest

from engine.data import read_table
from engine.data.choosing import select, suggest
from pages import catalog
from pages.kit.demo import load_demo
from pages.kit.table_source import OwnTable, _example
from pages.kit.words import LABELS, read_texts
from quizzes import bank
from tests.pages.app import open_page, press


def group(app, key):
    return next(one for one in app.get("button_group") if one.key == key)


def test_the_way_of_giving_a_table_outlasts_a_change_of_language():
    app = open_page("entropy", lang="en")
    group(app, "work.entropy.en").set_value("entropy").run()
    group(app, "work.entropy.entropy.way.en").set_value("grid").run()
    app.query_params["lang"] = "zh"
    app.run()
    assert group(app, "work.entropy.entropy.way.zh").value == "grid"


def test_a_feature_made_the_target_trades_places_with_it():
    app = open_page("information_gain", lang="en")
    group(app, "work.information_gain.en").set_value("root").run()
    app.text_area[0].set_value("sky,wind,play\nsun,low,yes\nrain,low,no\nsun,high,no")
    press(app, "Use this table")
    for target, features in (("sky", ["wind", "play"]), ("play", ["sky", "wind"])):
        next(box for box in app.selectbox if box.label == "Target (the class)").set_value(target).run()
        assert app.multiselect[-1].value == features


def test_a_table_in_tiny_units_gets_its_own_keys():
    app = open_page("regression_error", lang="en")
    group(app, "work.regression_error.en").set_value("rmse").run()
    app.text_area[0].set_value("actual,predicted\n1e-7,2e-7\n3e-7,1e-7")
    press(app, "Use this table")
    assert any("2.5×10⁻¹⁴" in text.value for text in app.markdown)
    next(toggle for toggle in app.toggle if toggle.label == "Ask me the steps first").set_value(True).run()
    next(box for box in app.text_input if ".mse." in box.key and "own." in box.key).set_value("2.5e-14").run()
    assert any("2.5×10⁻¹⁴" in caption.value for caption in app.caption)


def test_another_encoding_is_chosen_by_its_words():
    app = open_page("entropy", lang="en")
    app.session_state["own_table"] = OwnTable("身高,類別\n170,高\n160,矮\n".encode("cp950"), "t.csv", {})
    group(app, "work.entropy.en").set_value("entropy").run()
    press(app, "Read as Big5: “身高,類別”")
    assert list(app.session_state["own_table"].frame) == ["身高", "類別"]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_paste_box_shows_a_table_that_suits(lang):
    wanted = {load_demo(lesson).needs for lesson in catalog.lessons()} - {None}
    wanted |= {
        kind.own.needs
        for lesson in bank.lessons()
        for kind in bank.computed_types(lesson).values()
        if kind.own
    }
    for needs in wanted:
        frame = read_table(read_texts(LABELS / "table.toml")[f"example.{_example(needs)}"][lang].encode(), "")
        # The box has room for three rows.
        needs = replace(needs, min_rows=min(needs.min_rows, 3))
        assert len(select(frame, needs, suggest(frame, needs))) == 3

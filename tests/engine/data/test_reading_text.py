import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data import read_table
from engine.errors import InputError

CLEAN = "id,sky,rate,play\n1,Light rain,0.5,No\n2,None,-1.25,Yes\n3,None,1200,Yes\n"
TABLE = {
    "id": [1, 2, 3],
    "sky": ["Light rain", "None", "None"],
    "rate": [0.5, -1.25, 1200],
    "play": ["No", "Yes", "Yes"],
}


def read(text, **options):
    return read_table(text.encode(), "table.csv", **options).to_dict("list")


def notes(text):
    return " ".join(note["en"] for note in read_table(text.encode(), "table.csv").attrs["notes"])


def test_numbers_are_numeric_and_the_rest_is_text():
    frame = read_table(CLEAN.encode(), "table.csv")
    pd.testing.assert_frame_equal(frame, pd.DataFrame(TABLE))
    assert frame.attrs == {"notes": [], "header": True, "encoding": "ascii"}


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", mark) for mark in ("\t", ";", "，", "；", "|", ", ", " , ", "   ", " \t")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",,\n", "\n,,,\n", " \n")),
        CLEAN.replace(",", "，", 5),
        CLEAN.replace(",", ",,"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200,0"),
        CLEAN.replace(",", "  ").replace(".", ","),
        CLEAN.replace(",", " ").replace("Light rain", '"Light rain"'),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1\u202f200"),
        CLEAN.replace("0.5", "０．５").replace("-", "−"),
        CLEAN.replace("0.5", "50%").replace("-1.25", "-125 %").replace("1200", "120000％"),
        CLEAN.replace("0.5", "$0.50").replace("-1.25", "-$1.25").replace("1200", '"$1,200"'),
        CLEAN.replace("Light rain", "\u200bLight\xa0 rain\u3000"),
        CLEAN.replace("Light rain", ' "Light rain" '),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Table 5.1 Weather by day\n" + CLEAN,
        "Weather, 2024\n" + CLEAN,
        "Homework\nDue Monday\nName: Al\nClass 3\nPart 1\n" + CLEAN,
        "Table 3.2 Training data\n" + CLEAN.replace(",", " ").replace("Light rain", '"Light rain"'),
        "The days of May\n" + CLEAN.replace(",", "  "),
        "Weather,,,\n,,,\n" + CLEAN,
        "Exported by,Shop\nRows,3\n\n" + CLEAN,
        "# one, two, three, four, five\n" + CLEAN,
        "Day,,Result,\n" + CLEAN,
        CLEAN + "Source: a survey, 2024\n",
        CLEAN + "\nAll days were in May\nProvisional\n",
        f"```csv\n{CLEAN}```",
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "## Weather\n\n| **id** | sky | rate | play |\n|:--|---|--:|:-:|\n"
        + "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines()[1:]),
    ],
)
def test_other_spellings_give_the_clean_table(text):
    assert read(text) == TABLE


@pytest.mark.parametrize(
    ("text", "table"),
    [
        (
            "a,b\nNone,true\nNA,FALSE\nnull,true\n",
            {"a": ["None", "NA", "null"], "b": ["true", "FALSE", "true"]},
        ),
        ('a,b\n"x,\n""y""",1\nz,2\n', {"a": ['x,\n"y"', "z"], "b": [1, 2]}),
        ('a\tb\n"Great" film\t1\n"so\t2\n', {"a": ['"Great" film', '"so'], "b": [1, 2]}),
        ('a b\n1 "x y\nz"\n2 w\n3 w\n', {"a": [1, 2, 3], "b": ["x y\nz", "w", "w"]}),
        ("a,a,,a (2)\n1,2,3,4\n", {"a": [1], "a (3)": [2], "x3": [3], "a (2)": [4]}),
        (",v\n0,5\n1,7\n", {"#": [0, 1], "v": [5, 7]}),
        (",a,b\nr,u,v\ns,w,z\n", {"#": ["r", "s"], "a": ["u", "w"], "b": ["v", "z"]}),
        (",0,1\n0,5,6\n1,7,8\n", {"#": [0, 1], "0": [5, 7], "1": [6, 8]}),
        ("   a  b\n0  5  6\n1  7  8\n", {"#": [0, 1], "a": [5, 7], "b": [6, 8]}),
        ("town,2020,2021\nA,1,2\nB,3,4\n", {"town": ["A", "B"], "2020": [1, 3], "2021": [2, 4]}),
        ("0,1\n1,0\n1,1\n", {"x1": [0, 1, 1], "x2": [1, 0, 1]}),
        ("1.5 2 a\n3 4 b\n", {"x1": [1.5, 3], "x2": [2, 4], "x3": ["a", "b"]}),
        ("1,5;2\n3,5;4\n", {"x1": [1.5, 3.5], "x2": [2, 4]}),
        ("hot,no\nhot,yes\ncold,no\n", {"x1": ["hot", "hot", "cold"], "x2": ["no", "yes", "no"]}),
        ("sky play\nsun no\nsun yes\n", {"sky": ["sun", "sun"], "play": ["no", "yes"]}),
        ("年龄 有工作\n青年 否\n青年 是\n", {"年龄": ["青年", "青年"], "有工作": ["否", "是"]}),
        ("(1, 2)\n(3, 4),\n（5，6）\n", {"x1": [1, 3, 5], "x2": [2, 4, 6]}),
        ("0.9\n0.8\n", {"x1": [0.9, 0.8]}),
        ("test score\n0.9\n0.8\n", {"test score": [0.9, 0.8]}),
        ("My scores\n\nscore\n1\n2\n", {"score": [1, 2]}),
        ("# Exported today\nscore\n1\n2\n", {"score": [1, 2]}),
        ("score\n0,9\n1\n0,125\n", {"score": [0.9, 1, 0.125]}),
        ("a;b\n1,234;2,345\n3,456;4,567\n", {"a": [1.234, 3.456], "b": [2.345, 4.567]}),
        ("a;b\n1.234;2,5\n870;4\n", {"a": [1234, 870], "b": [2.5, 4]}),
        ("a;b\n1.234;2\n3.456;4\n", {"a": [1.234, 3.456], "b": [2, 4]}),
        ("a,b\n12.3%,+1\n0,-1\n", {"a": [0.123, 0], "b": [1, -1]}),
        (
            "a,b\n007,110101199003070011\n010,110101199003070012\n",
            {"a": ["007", "010"], "b": ["110101199003070011", "110101199003070012"]},
        ),
        ("a,b\n2²,e\u0301\n3²,é\n", {"a": ["2²", "3²"], "b": ["é", "é"]}),
        ("| a | b |\n|---|---|\n| x\\|y | 1 |\n", {"a": ["x|y"], "b": [1]}),
        ("a,b\n<b>x</b>,=1+1\n![](u),$x$\n", {"a": ["<b>x</b>", "![](u)"], "b": ["=1+1", "$x$"]}),
        (
            "text,label\nwin a prize now,spam\nsee you, ham\n",
            {"text": ["win a prize now", "see you"], "label": ["spam", "ham"]},
        ),
    ],
)
def test_shapes_of_table(text, table):
    assert read(text) == table


@pytest.mark.parametrize("heading", ["", "text\n"])
@pytest.mark.parametrize(
    "documents",
    [
        ["the cat sat", "the dog ran", "the cow ate"],
        ["I like cats, and dogs", "Dogs bark at night", "Well, cats do not, as a rule"],
        ["When it rains, we stay in", "If it is dry, we go out"],
        ["我喜欢猫，也喜欢狗", "今天天气很好，我们出去玩"],
        ["我 喜欢 猫", "他 喜欢 狗", "我 讨厌 狗 叫"],
        ["apple banana apple", "banana cherry fig", "cherry cherry fig"],
        ['"Hello" she said', "It cost 1,200 dollars"],
    ],
)
def test_documents_stay_whole(heading, documents):
    assert read(heading + "\n".join(documents)) == {heading.strip() or "x1": documents}


@pytest.mark.parametrize(
    ("text", "cause", "row", "column"),
    [
        ("a,b\n1,2\n3,\n", "missing", 3, "b"),
        ("a,b\n1,\n2,\n3,4\n", "missing", 2, "b"),
        ("1,,3\n4,5,6\n7,8,9\n", "missing", 1, "x2"),
        ("Title\n\na,b\nx,u\n\n,v\n", "missing", 6, "a"),
        ("sep=;\na;b\n1;2\n;4\n", "missing", 4, "a"),
        ("|a|b|\n|-|-|\n|1|2|\n|3| |\n", "missing", 4, "b"),
        ("a,b\n1,2\n3,oops\n5,6\n", "stray_word", 3, "b"),
        ("a,b\nx,absent\ny,3\nz,4\n", "stray_word", 2, "b"),
        ("a,b\n\nx,absent\ny,3\nz,4\n", "stray_word", 3, "b"),
        ("a,b\n1,NA\n2,NA\n3,4\n", "stray_word", 2, "b"),
        ("a,b\n1,2\n3,inf\n", "stray_word", 3, "b"),
        ("a,b\n1,2\n3,1e999\n", "stray_word", 3, "b"),
        ("1,oops,3\n4,5,6\n7,8,9\n", "stray_word", 1, "x2"),
        ("score\nabsent\n1\n2\n", "stray_word", 2, "score"),
        ("a,b\n1,x\n2,#N/A\n", "error_cell", 3, "b"),
        ("a;b\n1;2.5\n2;3,5\n3;4.5\n", "mixed_marks", 3, "b"),
        ("a,b\n1,5%\n2,7\n", "mixed_units", 3, "b"),
        ("a,b\n1,$5\n2,€7\n", "mixed_units", 3, "b"),
        ("a\tb\nx\t870\ny\t1,200\n", "ambiguous_comma", 3, "b"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "short_row", 3, "c"),
        ("a,b,c\n1,2\n4,5\n", "short_row", 2, "c"),
        ("a,b,c\n1\n4,5,6\n7,8,9\n", "short_row", 2, "b"),
        ("a,b\nx,u\ny,v\nz\n", "short_row", 4, "b"),
        ("Day Sky Play Tennis\nD1 sun no\nD2 sun no\nD3 wet yes\nD4 wet no\n", "short_row", 2, "Tennis"),
        ("a,b,c\n\nx,absent,absent\ny,3,4\nz,4,5\n", "second_heading", 3, "b"),
        ("x y\n1 2\n3\n4 5\n", "short_row", 3, "y"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "long_row", 3, 3),
        ("a,b\n1,2\n3,4,5\n", "long_row", 3, 3),
        ("a,b\n1,2,3\n4,5,6\n", "long_row", 2, 3),
        ("a,b\nx,y,z\nu,v,w\n", "long_row", 2, 3),
        ("a,b\n1,2,3,4,5\n6,7,8,9,0\n", "long_row", 2, 3),
        ("a,b,\n1,2,\n3,4,note\n5,6,\n", "long_row", 3, 3),
        ("a,b\ncm,kg\n1,2\n3,4\n", "second_heading", 2, "a"),
        ("a,b,c\nx,y,z\na,b,c\nu,v,w\n", "second_heading", 3, "a"),
        ("a,b\nx,1\ny,2\n合计,3\n", "total_row", 4, None),
        ('a,b\n1,x\n2,"y\n3,z\n', "open_quote", 3, None),
        ("score\n1,5\n2,5\n", "pairs_or_decimals", None, None),
        (" \n,,\n", "empty", None, None),
        ("a,b\n", "no_rows", None, None),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "not_a_table", None, None),
        ("<html><body>\n<p>a, b</p>", "not_a_table", None, None),
    ],
)
def test_faults_are_named_by_row_and_column(text, cause, row, column):
    with pytest.raises(InputError) as caught:
        read(text)
    error = caught.value
    assert (error.cause, error.details.get("row"), error.details.get("column")) == (
        f"table.{cause}",
        row,
        column,
    )
    assert error.message("zh") != error.message("en")


def test_options_settle_what_is_open():
    assert read("kids,y\n1,1\n2,2\n3+,3\n", text_columns=["kids"]) == {
        "kids": ["1", "2", "3+"],
        "y": [1, 2, 3],
    }
    assert read("a\tb\nx\t1,200\n", decimal=",")["b"] == [1.2]
    assert read("a\tb\nx\t1,200\n", decimal=".")["b"] == [1200]
    assert read("a\tb\nx\t1.200\n", decimal=",")["b"] == [1200]
    assert read("5,9\n1,2\n", header=True) == {"5": [1], "9": [2]}
    assert read("a,b\nc,d\n", header=False) == {"x1": ["a", "c"], "x2": ["b", "d"]}
    assert read("text\na,b\nc,d\n", one_column=True) == {"text": ["a,b", "c,d"]}


def test_what_is_left_out_or_assumed_is_noted():
    assert "notes: 1, 6." in notes(f"Weather\n{CLEAN}Note: in May\n")
    assert "no values: b." in notes("a,b,c\n1,,2\n3,,4\n")
    assert "x1" in notes("1,2\n3,4\n")
    assert "transpose" in notes("x 0 1 2 3\ny 1 1 -1 -1\n")
    assert "after row 2" in notes("score\n1\n\n2\n")
    assert "“Sunny” and “sunny”" in notes("a,b\nSunny,1\nsunny,2\n")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"1" * (20 * 2**20 + 1), "size_limit"),
        (lambda: b"a,b\n" + b"1,2\n" * 200_001, "row_limit"),
        (lambda: b"a,b\n" + b'"x",2\n' * 300_000, "row_limit"),
        (lambda: (b"1," * 200 + b"1\n") * 3, "column_limit"),
        (lambda: b"1," * 1_000_000, "column_limit"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not_a_table"),
        (lambda: b"%PDF-1.7\n1 0 obj\n", "not_a_table"),
    ],
)
def test_limits_and_other_files(make, cause):
    with pytest.raises(InputError) as caught:
        read_table(make(), "t.csv")
    assert caught.value.cause == f"table.{cause}"


def test_the_limits_themselves_are_allowed():
    assert read_table(b"Title\na,b\n" + b"1,2\n" * 200_000, "t.csv").shape == (200_000, 2)
    assert read_table((b"1," * 199 + b"1\n") * 3, "t.csv").shape == (3, 200)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.floats(-1e9, 1e9), st.from_regex(r'[c-h][c-h,;" ]{0,1}[c-h]', fullmatch=True)),
        min_size=1,
    ),
    st.sampled_from([(",", "."), ("\t", "."), (";", "."), (";", ",")]),
)
def test_reads_back_what_pandas_writes(rows, marks):
    frame = pd.DataFrame(rows, columns=["value", "kind"])
    assert read(frame.to_csv(index=False, sep=marks[0], decimal=marks[1])) == frame.to_dict("list")


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(
        st.sampled_from([*'ab01,,,;\t"\n\n\n  .%|-，#$是', "sep=", "|-|", "Total", "Note:"]), max_size=30
    )
)
def test_any_text_gives_a_full_table_or_a_message(pieces):
    try:
        frame = read_table("".join(pieces).encode(), "t.csv")
    except InputError as error:
        assert error.message("zh")
    else:
        assert frame.size and frame.columns.is_unique and not (frame.isna() | (frame == "")).any(axis=None)


@pytest.mark.parametrize(("sep", "decimal", "quoting"), [(",", ".", 0), (";", ",", 0), ("\t", ".", 1)])
def test_a_large_table_keeps_every_digit_and_row_number(sep, decimal, quoting):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{places}": rng.normal(0, 9, 12_000).round(places) for places in (1, 4, 13, 17)})
    frame = frame.assign(count=rng.integers(-99, 99, 12_000), kind=rng.choice(["青绿", "b c"], 12_000))
    text = frame.to_csv(index=False, sep=sep, decimal=decimal, quoting=quoting)
    found = read_table(text.encode(), "t.csv")
    pd.testing.assert_frame_equal(found, frame, check_exact=True)
    found.iloc[0, :5] = 0
    with pytest.raises(InputError, match="Row 12003, column “x4” holds “1-2”"):
        read(text + "\n" + sep.join(["1", "1-2", "1", "1", "1", "b c"]))


def test_threads_agree():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, [CLEAN] * 16)) == [TABLE] * 16


def test_the_package_loads_no_reader_until_asked():
    code = "import sys, engine.data.dataset; assert not {'pandas', 'chardet', 'pyarrow'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])

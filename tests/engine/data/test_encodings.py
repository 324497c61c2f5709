import pytest

from engine.data import read_table
from engine.data.decoding import samples
from engine.errors import InputError


def read(text):
    return read_table(text.encode(), "table.csv").to_dict("list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        "编号,色泽,密度,好瓜\n1,青绿,0.697,是\n2,乌黑,0.774,否\n",
        "身高,体重\n170,65\n160,50\n",
        "年龄,有工作,类别\n青年,否,否\n中年,是,是\n",
        "x,y,类别\n1,2,是\n3,4,否\n",
        "x,y\n1,正\n3,负\n",
        "得分\n0.9\n0.1\n",
        "a,b\n猫,1\n狗,2\n",
        "姓名\t成绩\r\n张三\t90\r\n李四\t85\r\n",
        "x，y\n1，2\n3，4\n",
    ],
)
def test_chinese_in_each_encoding(text, encoding):
    assert read_table(text.encode(encoding), "表.csv").to_dict("list") == read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Größe;Stadt\n1,5;Köln\n2,5;München\n",
        "name,drink\nZoé,café\nAl,thé\n",
        "day,temp °C\n1,20\n2,25\n",
        "a,price\nx,£5\ny,£6\n",
    ],
)
def test_western_excel(text):
    assert read_table(text.encode("cp1252"), "t.csv").to_dict("list") == read(text)


def test_the_first_accent_of_a_western_file_may_come_late():
    content = ("x,kind\n" + "1,plain\n" * 60_000 + "2,café\n").encode("cp1252")
    assert read_table(content, "t.csv")["kind"].iloc[-1] == "café"


def test_the_first_chinese_text_of_a_utf8_file_may_come_late():
    text = "x,kind\n" + "1,plain\n" * 60_000 + "2,青绿色的西瓜\n"
    assert read(text)["kind"][-1] == "青绿色的西瓜"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("x,label\n" + "1,是\n2,否\n" * 10, "gb18030"),
        ("x,sex\n" + "1,男\n2,女\n" * 10, "gb18030"),
        ("5.95 -7,4 9 青绿\n12.88 7,6 6 青绿\n", "gb18030"),
        ("x,kind\n" + "1,plain\n" * 5000 + "2,青绿\n", "gb18030"),
        ("編號,色澤,密度,類別\n1,青綠,0.697,是\n2,烏黑,0.774,否\n", "cp950"),
        ("身高,體重\n170,65\n160,50\n", "cp950"),
        ("x,身長\n1,170\n2,160\n", "cp932"),
        ("名前,果物,点数\n田中,りんご,90\n佐藤,みかん,85\n", "cp932"),
        ("이름,날씨,점수\n서울,맑음,90\n부산,흐림,85\n", "cp949"),
        ("Größe,Länge,Höhe\n1,2,3\n4,5,6\n", "cp1252"),
    ],
    ids=lambda value: value[:8],
)
def test_a_code_page_can_be_chosen_by_its_words(text, encoding):
    content = text.encode(encoding)
    assert samples(content)[encoding] in text
    assert read_table(content, "t.csv", encoding=encoding).to_dict("list") == read(text)


def test_a_guessed_code_page_is_noted():
    content = "身高,体重\n170,65\n160,50\n".encode("gbk")
    assert "read as GBK" in read_table(content, "t.csv").attrs["notes"][0]["en"]
    assert not read_table(content, "t.csv", encoding="gb18030").attrs["notes"]


def test_a_named_encoding_must_be_known_and_fit():
    with pytest.raises(InputError, match="damaged"):
        read_table("x,类别\n".encode() + b"1,a\n2,\xff\n", "t.csv", encoding="utf-8")
    with pytest.raises(InputError, match="gb18030"):
        read_table(b"a,b\n1,2\n", "t.csv", encoding="klingon")

"""The Chinese model, for real. The first run downloads it."""

import json
import pickle

import dask.bag
import pytest
from explained import assert_multiplies_out

from likelier import Corrector, LikelierError
from likelier.spelling.engines.neural.characters import characters, likeness, script_of

MENDED = {
    "今天天气很好，我们去公圆散步。": "今天天气很好，我们去公园散步。",
    "这个问题己经解决了。": "这个问题已经解决了。",
    "少先队员因该为老人让坐。": "少先队员应该为老人让座。",
    "這個問題己經解決了。": "這個問題已經解決了。",
}
RIGHT = [
    "我们用 Pyhton 和 iPhone15 写 teh 程序，共３个。",
    "他说：“𠮷野家  在哪里？”\t‘不知道’🙂\udcff",
    "這裡的學生每天都在圖書館裏認真學習。",
    "我们在臺灣学习繁體字。",
    "我妈妈很忙，他每天都要上班。",
    "私は図書館で勉強します。",
    "见 https://example.org/这个问题己经解决 。",
    "[MASK]和[CLS]只是文字。",
    "",
]


@pytest.fixture(scope="module")
def zh():
    return Corrector.load("zh")


def test_it_mends_sounds_and_shapes_in_the_script_of_the_line(zh):
    assert zh.fix_many([*MENDED, None]) == [*MENDED.values(), None]


def test_nothing_else_changes(zh):
    assert zh.fix_many(RIGHT) == RIGHT


def test_offsets_count_characters(zh):
    text = "𠮷 “OK”🙂\r\n  这个 bug 己经解决了。"
    (finding,) = zh.check(text)
    assert (finding.start, finding.end) == (text.index("己"), text.index("己") + 1)
    assert finding.correction == "已" and 0.8 < finding.suggestions[0].probability <= 1


def test_names_stay_as_written(zh):
    names = ["我的同学张学有今天没来上课。", "请把这份文件交给李小鸣。", "刘德桦是我们的新同事。"]
    assert zh.fix_many(names) == names
    assert zh.fix("王小鸣己经到了。") == "王小鸣已经到了。"


def test_a_listed_word_is_never_changed(zh):
    text = "我们去公圆散步，这个问题己经解决了。"
    mine = pickle.loads(pickle.dumps(zh.with_words(["公圆"])))
    assert mine.fix(text) == text.replace("己", "已")


def test_confidence_single_words_and_dask(zh):
    typed, meant = next(iter(MENDED.items()))
    assert Corrector.load("zh", confidence=1).fix(typed) == typed
    assert zh.correct_many(["图书官", None]) == ["图书馆", None]
    assert "图书馆" in zh and "图书官" not in zh
    assert zh.suggest("图书官")[0].word == "图书馆"
    assert zh.fix_many(dask.bag.from_sequence([typed])).compute(scheduler="sync") == [meant]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.md", "# 说明\n\n用`己经`时，**这个**问题己经解决了。\n", "utf-8"),
        ("a.py", "x = '这个问题己经解决了'  # 这个问题己经解决了。\n", "utf-8-sig"),
        ("a.txt", "今天天气很好，我们去公园散步。\r\n这个问题己经解决了。\r\n", "gbk"),
    ],
    ids=["markdown", "comment", "gbk"],
)
def test_files_change_in_their_prose_alone(likelier, write, name, text, encoding):
    path = write(name, text.encode(encoding))
    (typo,) = json.loads(likelier("check", "--model", "zh", "--format", "json", name).stdout)
    assert typo["word"] == "己"
    likelier("fix", "-w", "--model", "zh", name)
    assert path.read_bytes() == "已".join(text.rsplit("己", 1)).encode(encoding)


def test_a_wrapped_line_is_read_with_the_next(likelier):
    text = "今天天气很好，" * 6 + "我们去公\n圆散步。\n"
    assert likelier("fix", "--model", "zh", stdin=text).stdout == text.replace("圆", "园")


def test_no_correction_lies_across_a_space(zh):
    assert zh.fix("天气 很好，我们去图书 书馆看书，再去公圆 散步。") == (
        "天气 很好，我们去图书 书馆看书，再去公园 散步。"
    )


def test_only_doubts_reach_the_network(zh, monkeypatch):
    network, asked = zh._engine.prior.network, []
    ask = network.ask
    monkeypatch.setattr(network, "ask", lambda rows, *rest: asked.extend(rows) or ask(rows, *rest))
    assert zh.check("我们的生活水平不断提高。") == [] and not asked
    assert zh.fix("他的成积一直很好。") == "他的成绩一直很好。" and asked


def test_one_error_says_less_of_a_long_line_than_of_a_short_one(zh):
    def doubt(filler):
        text = f"这个问题己经解决了。{filler}我们去公圆散步。"
        return 1 - zh.check(text)[-1].probability

    assert doubt("今天天气很好。" * 40) > 3 * doubt("今天天气很好。")


def test_columns(likelier, write):
    write("a.csv", "己经,评论\n己经,这个问题己经解决了。\n")
    write("likelier.toml", 'model = "zh"\n')
    fixed = likelier("fix", "--column", "评论", "a.csv").stdout
    assert fixed == "己经,评论\n己经,这个问题已经解决了。\n"


def test_it_has_no_tables_to_save_or_train(zh, tmp_path):
    for job in lambda: zh.save(tmp_path / "a"), lambda: Corrector.train(["好"], base=zh):
        with pytest.raises(LikelierError, match="neural model alone"):
            job()


def test_the_table_knows_sounds_shapes_and_scripts():
    assert likeness("在", "再").tone and likeness("陈", "程").blurred
    assert not likeness("陈", "程").syllable
    assert likeness("侍", "待").phonetic and likeness("未", "末").outline
    assert likeness("津", "律").looks > likeness("津", "注").looks > likeness("津", "师").looks == 0
    assert "国" not in characters()["國"].lookalikes
    assert [script_of("學習中文"), script_of("学习中文")] == ["T", "S"]


def test_an_explanation_multiplies_out(zh):
    assert_multiplies_out(zh, "这个问题己经解决了。")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("我们明天下午去图书书馆看书。", "我们明天下午去图书馆看书。"),
        ("我們明天去圖書書館。", "我們明天去圖書館。"),
        ("政府发布了新的政策策。", "政府发布了新的政策。"),
        ("他是一位著名的律帅。", "他是一位著名的律师。"),
        ("这家起夜的利润很高。", "这家企业的利润很高。"),
        ("他在大学学习计机科学。", "他在大学学习计算机科学。"),
        ("希望大家再接再励，取得更好的成绩。", "希望大家再接再厉，取得更好的成绩。"),
        *(
            (right, right)
            for right in ("我想看看这本书。", "学生生活很丰富。", "副总理出席了会议。")
        ),
    ],
)
def test_doubled_and_missing_characters_and_idioms(zh, typed, meant):
    assert zh.fix(typed) == meant


def test_it_corrects_toward_personal_words(zh):
    text = "请把报告发给澜曦科技的人。"
    assert zh.fix(text.replace("曦", "溪")) == text.replace("曦", "溪")
    assert zh.with_words(["澜曦科技"]).fix(text.replace("曦", "溪")) == text


def test_a_name_that_a_collection_repeats_is_spared(zh, likelier, write):
    rows = [
        f"{start}公圆{end}。" for start in ("我们去", "今天在", "这家") for end in ("散步", "吃饭")
    ]
    assert zh.fix(rows[0]) != rows[0]
    adapted = pickle.loads(pickle.dumps(zh.adapt([*rows, None])))
    assert adapted.fix_many([rows[0], "这个问题己经解决了。"]) == [rows[0], "这个问题已经解决了。"]
    assert zh.adapt(rows[:1] * 6).fix(rows[0]) != rows[0]  # a line that is pasted counts once
    write("a.md", "\n\n".join(rows))
    assert likelier("fix", "--model", "zh", "a.md").stdout == "\n\n".join(rows)


def test_a_list_of_models_reads_both_scripts_of_a_line():
    text = "我们去公圆散步。You will recieve a message."
    assert Corrector.load("zh,en").fix(text) == "我们去公园散步。You will receive a message."

"""The page of `likelier serve`, as a person uses it. `make browser` runs these."""

from contextlib import ExitStack
from pathlib import Path

import pytest
from editors.chromium import browser, expect  # noqa: F401
from served import served

from likelier import NaiveBayes

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def visit(browser, scratch_folder):  # noqa: F811
    """Opens the printed address. An error in a script, or a load from elsewhere, is a fault."""
    faults = []
    with ExitStack() as stack:

        def start(*arguments, **options):
            address, api = stack.enter_context(served(*arguments))
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", faults.append)
            page.on("console", faults.append)
            page.on("request", lambda r: r.url.startswith(api[:-2]) or faults.append(r.url))
            page.goto(address)
            return page

        yield start
    assert faults == []


def test_writing(visit):
    page = visit()
    editor, marks = page.get_by_label("Your text"), page.locator(".copy mark")
    text = f"🚀 She is taller then me.\nA glass of watre at the resturant.\n{MARKUP}"
    editor.press_sequentially("A glass of watre.")
    expect(marks).to_have_text(["watre"])
    editor.fill(text)
    expect(marks).to_have_text(["then", "watre", "resturant"])
    assert page.locator("main img").count() == 0 and "key" not in page.url

    box = marks.first.bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(page.locator(".verdict h2")).to_have_text("then → than")
    expect(page.locator(".readings thead th").first).to_have_text("Prior")
    page.keyboard.press("Alt+Enter")
    expect(editor).to_have_value(text.replace("then", "than"))
    page.get_by_role("button", name="Ignore").click()
    expect(marks).to_have_text(["resturant"])
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(editor).to_have_value(text)
    expect(marks).to_have_count(3)

    page.get_by_label("Confidence").fill("1")
    expect(page.locator(".copy mark.left")).to_have_count(3)
    page.get_by_label("Confidence").fill("0.8")
    page.get_by_role("button", name="Previous").click()
    page.get_by_role("button", name="Add word").click()
    expect(marks).to_have_count(2)
    assert Path(".likelier-words.txt").read_text() == "resturant\n"
    page.get_by_role("button", name="Fix 2 typos").click()
    expect(editor).to_have_value(text.replace("then", "than").replace("watre", "water"))
    expect(page.get_by_text("No typos found")).to_be_visible()


def test_reviewing_by_keyboard(visit, write):
    write("likelier.toml", "")
    first = write("a.txt", f"We recieve it. {MARKUP}\nThey recieve more.\nWait untill noon.\n")
    second = write("b.txt", "You recieve mail.\nA glass of watre.\nA good resturant.\n")
    page = visit(".")
    expect(page.locator(".words li")).to_have_count(4)
    expect(page.locator(".excerpt").first).to_contain_text(MARKUP)
    for key in "naune":
        page.keyboard.press(key)
    page.keyboard.type("get\n")
    for key in "nyv":
        page.keyboard.press(key)
    assert "recieve" in second.read_text()
    page.keyboard.press("w")
    expect(page.locator("#toast")).to_have_text("Wrote 2 changes.")
    assert second.read_text() == "You get mail.\nA glass of water.\nA good resturant.\n"
    assert Path(".likelier-words.txt").read_text() == "resturant\n"
    expect(page.get_by_text("3 of 3 findings answered")).to_be_visible()

    first.write_text("Someone else wrote this.")
    page.keyboard.press("y")
    page.keyboard.press("w")
    expect(page.locator(".problems")).to_contain_text("a.txt has changed")
    assert first.read_text() == "Someone else wrote this."


def test_classifying_and_calculating_in_chinese_on_a_phone(visit):
    rows = {"note": ["win win", "see you"], "plan": ["free", "pro"]}
    kinds = {"note": "text", "plan": "categorical"}
    NaiveBayes(plain=True, kinds=kinds).fit(rows, [MARKUP, "ham"]).save("mail.likelier")
    phone = {"locale": "zh-CN", "color_scheme": "dark", "viewport": {"width": 340, "height": 640}}
    page = visit("--classifier", "mail.likelier", **phone)
    page.get_by_label("note").fill("🚀 win")
    expect(page.locator(".copy mark").last).to_have_text("win")
    expect(page.locator(".verdict h2")).to_have_text(MARKUP)
    page.get_by_label("plan").fill("free")
    expect(page.locator(".cells small")).to_have_text("+0.69")  # ln (2/3 ÷ 1/3)

    page.get_by_role("link", name="计算器").click()
    for name, value in [("患病率", "0.01"), ("灵敏度", "0.9"), ("特异度", "0.9"), ("人数", "50")]:
        page.get_by_label(name).fill(value)
    expect(page.locator(".verdict h2")).to_have_text(["8.3%", "97%"])
    for view in ["写作", "审阅", "分类", "计算器"]:
        page.get_by_role("link", name=view).click()
        expect(page).to_have_title(f"{view} · Likelier")
        assert page.locator("html").evaluate("root => root.scrollWidth") <= 340
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("link", name="Calculators")).to_be_visible()

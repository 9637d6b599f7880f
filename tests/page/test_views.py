"""Each view, used as a person would. Lengths and counts are the published ones that the manual cites."""

import json
import shlex
import subprocess
from urllib.parse import quote

import pytest
from conftest import PROGRAM, eventually
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def verdict(page):
    return expect(page.locator(".verdict"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cell(page, row, col):
    return page.get_by_role("button", name=f"Row {row}, column {col}:")


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text()


def run_command(page):
    words = shlex.split(page.locator("code").inner_text())
    return subprocess.run([PROGRAM, *words[1:]], capture_output=True, text=True, check=False).stdout


def test_a_nail_is_pulled_and_the_picture_falls(visit):
    page = visit("wall?rule=2 of 3", reduced_motion="no-preference")
    verdict(page).to_contain_text("6 letters, and none is shorter")
    press(page, "Nail A")
    expect(page.locator(".struck")).to_have_count(2)
    expect(page.locator(".caption")).to_contain_text("still hangs")
    page.get_by_role("button", name="Nail C").press("Enter")
    expect(page.locator("#fallen")).to_be_visible()
    page.reload()
    expect(page.locator(".caption")).to_contain_text("the picture falls")
    page.go_back()
    expect(page.locator(".caption")).to_contain_text("still hangs")


def test_nails_are_added_removed_and_dragged(visit):
    page = visit("wall?rule=A or B")
    verdict(page).to_contain_text("4 letters")
    press(page, "Add a nail")
    verdict(page).to_contain_text("10 letters")
    nail = page.get_by_role("button", name="Nail B")
    expect(page.locator("button.nail")).to_have_count(3)
    nail.hover()
    before, cord = nail.bounding_box(), page.locator("#cord").inner_html()
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2, before["y"] + before["height"] / 2 - 80, steps=8)
    eventually(lambda: abs(nail.bounding_box()["y"] - before["y"] + 80) < 6)
    page.mouse.up()
    expect(page.locator("code")).to_contain_text("positions=")
    assert page.locator("#cord").inner_html() != cord and "pulled" not in page.url
    assert "optimal: 10 letters" in run_command(page)
    assert 'id="cord"' in downloaded(page, "Download SVG")
    nail.press("Delete")
    expect(page.get_by_role("textbox").first).to_have_value("A or C")
    verdict(page).to_contain_text("4 letters")


def test_the_winding_is_played_and_the_constructions_compared(visit):
    page = visit("wall?rule=1 of 4")
    expect(page.get_by_role("button", name="balanced")).to_contain_text("16")
    page.get_by_role("button", name="chain 22").click()
    expect(page.locator(".turns span")).to_have_count(22)
    press(page, "One turn on")
    expect(page.locator(".caption")).to_have_text("Turn 1 of 22: clockwise round A")
    ahead = page.locator(".strand.ahead").count()
    press(page, "Play the winding")
    expect(page.locator(".caption")).to_contain_text("Turn 3 of 22")
    assert 0 < page.locator(".strand.ahead").count() < ahead


def test_a_word_is_told_its_rule(visit):
    page = visit("wall?mode=word&word=ABCab")
    press(page, "Anticlockwise round C")
    verdict(page).to_contain_text("obeys the rule 2 of (A, B, C)")
    press(page, "Find the shortest cord for this rule")
    verdict(page).to_contain_text("6 letters")


def test_a_search_is_stopped_with_its_best_cord(visit, server):
    page = visit("wall?rule=4 of 8")
    verdict(page).to_contain_text("so far")
    press(page, "Stop")
    verdict(page).not_to_contain_text("so far")
    expect(page.locator("#cord")).to_be_visible()
    eventually(lambda: not server.workers())


def test_a_late_reply_never_replaces_a_newer_one(visit):
    page, held = visit("necklace"), []
    verdict(page).to_contain_text("shift 1")
    page.route(
        "**/job?*", lambda route: held.append(route) if "colen" in route.request.post_data else route.continue_()
    )
    page.get_by_label("must become").fill("colenn")
    page.get_by_label("must become").fill("olenic")
    verdict(page).to_contain_text("shift 3")
    held[0].fulfill(body='{"report": {"status": "impossible", "text": "impossible"}}\n')
    page.wait_for_timeout(200)
    verdict(page).to_contain_text("shift 3")


def test_queens_attack_and_are_completed(visit, server):
    page = visit("queens?size=6")
    cell(page, 1, 2).click()
    for key in ["ArrowDown", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    verdict(page).to_contain_text("attack each other along a diagonal")
    page.go_back()
    press(page, "Count")
    verdict(page).to_contain_text("1 solution")
    assert run_command(page) == "1\n"
    assert json.loads(downloaded(page, "Download instance")) == {"puzzle": "queens", "size": 6, "placed": [[1, 2]]}
    press(page, "Hint")
    expect(page.locator(".ringed")).to_have_count(1)
    press(page, "Complete")
    expect(page.locator("use")).to_have_count(6)

    press(page, "Clear")
    page.get_by_label("Size").fill("30")
    press(page, "Count")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.get_by_role("link", name="Necklace").click()
    eventually(lambda: not server.workers())


def test_squares_are_marked_by_touch(visit):
    page = visit("squares?size=3", **PHONE)
    press(page, "Count")
    verdict(page).to_contain_text("276 solutions")
    for row, col in [(1, 1), (1, 3), (3, 1), (3, 3)]:
        cell(page, row, col).tap()
    verdict(page).to_contain_text("X on all four corners")
    cell(page, 3, 3).tap()
    press(page, "Complete")
    expect(cell(page, 2, 2)).not_to_have_accessible_name("Row 2, column 2: open")
    verdict(page).to_contain_text("solved")


def test_a_mobile_tilts_until_it_balances(visit):
    page = visit("mobile")
    page.get_by_label("C", exact=True).fill("1")
    page.get_by_label("D", exact=True).fill("2")
    expect(page.locator(".tilted")).to_have_count(1)
    press(page, "Solve")
    verdict(page).to_contain_text("valid")
    expect(page.get_by_label("A", exact=True)).to_have_value("5")
    press(page, "Generate")
    expect(page.locator(".unknowns input")).to_have_count(7)
    press(page, "Unique?")
    verdict(page).to_contain_text("unique")


def test_a_necklace_turns_into_the_other(visit):
    page = visit("necklace?a=abcde&b=dcbfe&flip=true&caesar=true")
    expect(page.locator("svg.turned")).to_be_visible()
    seen = """ring => [...ring.querySelectorAll('.bead')].map(bead => {
        const [own, whole] = [bead, ring.firstElementChild].map(part => part.getBoundingClientRect());
        const from = (axis, size) => Math.round((own[axis] + own[size] / 2 - whole[axis] - whole[size] / 2) / 20) + 0;
        return [bead.textContent.trim(), from('x', 'width'), from('y', 'height')].join();
    }).sort()"""
    assert page.locator(".ring").first.evaluate(seen) == page.locator(".ring").last.evaluate(seen)


def test_a_query_is_edited_counted_and_exported(visit):
    page = visit("query")
    expect(page.locator(".answers")).to_contain_text("9")
    page.get_by_label("Example").select_option("queens")
    page.get_by_label("n", exact=True).fill("6")
    press(page, "Count")
    verdict(page).to_contain_text("4 solutions")
    assert run_command(page) == "4\n"
    press(page, "Unique?")
    expect(page.locator(".answers figure")).to_have_count(2)
    assert "p cnf" in downloaded(page, "Export")
    page.get_by_role("textbox", name="Query").fill("# 🧵\nfrom x in 1..3 where wrong > 1")
    expect(page.locator("mark")).to_have_text("wrong")


def test_a_sudoku_is_filled_in_with_check_and_hint(visit):
    page = visit("genres?file=" + quote("1 . 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 ."))
    verdict(page).to_contain_text("exactly one solution")
    cell(page, 1, 2).press("3")
    press(page, "Check")
    expect(page.locator(".wrong")).to_have_count(1)
    cell(page, 1, 2).click()
    press(page, "2")
    press(page, "Hint")
    expect(page.locator(".hinted")).to_have_attribute("data-row", "4")
    press(page, "Write it in")
    verdict(page).to_contain_text("Solved")


def test_a_clue_is_edited_and_two_solutions_differ(visit):
    page = visit("genres?mode=edit&file=" + quote("1 . 3 4\n. . 1 2\n2 1 4 3\n4 3 2 1"))
    verdict(page).to_contain_text("unique")
    for row, col in [(1, 1), (3, 1), (3, 2)]:
        cell(page, row, col).press("Delete")
    verdict(page).to_contain_text("multiple")
    expect(page.locator(".differs")).to_have_count(4)
    expect(page.locator(".rivals svg")).to_have_count(2)


def test_a_loop_is_drawn_by_pointer_and_by_keyboard(visit):
    page = visit("genres?genre=slitherlink&file=" + quote(json.dumps({"clues": [[3, 3], [1, 1]]})))
    verdict(page).to_contain_text("exactly one solution")
    for row, col in [(1, 1), (1, 2), (2, 1), (2, 2)]:
        page.locator(f"[data-kind=across][data-row='{row}'][data-column='{col}']").click()
    cell(page, 1, 1).press("Shift+ArrowLeft")
    cell(page, 1, 2).press("Shift+ArrowRight")
    verdict(page).to_contain_text("Solved")


def test_each_genre_opens_and_is_solved(visit):
    page = visit("genres")
    expect(page.get_by_label("Genre").locator("option")).to_have_count(12)
    for genre in page.get_by_label("Genre").locator("option").all_inner_texts():
        page.get_by_label("Genre").select_option(genre)
        expect(page.locator("code")).to_contain_text(f"unique {genre}")
        verdict(page).to_contain_text("solution")
        press(page, "Solve")
        verdict(page).to_contain_text("Solved")


def test_text_stays_text(visit):
    markup = "</text><i id=made>&amp;"
    page = visit(f"necklace?a={quote(markup)}&b={quote(markup)}")
    expect(page.locator("code")).to_contain_text(markup)
    bar = json.dumps({"bar": [{"at": -1, "weight": markup + '"'}, {"at": 2, "weight": "B"}]})
    page.goto(page.url.split("#")[0] + f"#mobile?file={quote(bar)}")
    expect(page.locator(".unknowns")).to_contain_text(markup)
    assert page.locator("#made").count() == 0


@pytest.mark.parametrize("view", ["wall", "queens", "squares", "mobile", "necklace", "genres", "query"])
def test_a_view_fits_a_phone(visit, view):
    page = visit(view, **PHONE)
    expect(page.locator(".picture svg, .answers pre").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

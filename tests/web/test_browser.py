"""The student's and the instructor's whole paths, in Chromium, against a real server."""

import io
import re

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

from grader.bundle import PROBLEMS
from tests.web.browsing import PASSWORD, PROBLEM, in_days

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def new_page(browser):
    """Fails the test if a page breaks the content policy, throws, or asks another host."""
    contexts, complaints = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda m: "Content Security" in m.text and complaints.append(m.text))
        page.on("request", lambda r: "//127.0.0.1:" in r.url or complaints.append(r.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not complaints


def check(page):
    violations = Axe().run(page).response["violations"]
    assert not [(each["id"], each["nodes"][0]["html"]) for each in violations]
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def box(page, part):
    return page.locator(f'[name="crime.{part}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_student_on_a_phone(course, serve, new_page):
    site = course(attempts={"allowed": 2})
    url, _ = serve("serve", "--config", site.config)
    page, right = new_page(**PHONE), site.answers()
    page.goto(site.link(base_url=url))
    assert "key=" not in page.url + page.evaluate("document.referrer")
    with page.expect_download() as download:
        page.get_by_role("link", name="crime.csv").click()
    assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 11
    # A phone's keypad for numbers has no minus key.
    assert box(page, "slope").evaluate("box => [box.type, box.inputMode]") == ["text", ""]

    box(page, "slope").focus()
    for column, text in (right | {"crime.mse": "1 or 2", "crime.t_critical": "1.96"}).items():
        expect(page.locator(f'[name="{column}"]')).to_be_focused()
        page.keyboard.type(text)
        page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Part 4: This looks like more than one")
    expect(page.get_by_role("status")).to_have_text("Draft saved")
    check(page)
    page.reload()
    expect(box(page, "intercept")).to_have_value(right["crime.intercept"])
    press(page, "Hand in")
    expect(page.get_by_text("no attempt was used")).to_be_visible()
    check(page)
    assert not site.stored()

    box(page, "mse").fill(right["crime.mse"])
    page.get_by_role("button", name=re.compile("^Hand in")).dblclick()
    expect(page.locator(".total")).to_contain_text("4 out of 5")
    expect(page.locator("main")).not_to_contain_text("2.306")
    assert len(site.stored()) == 1
    check(page)

    page.get_by_role("link", name="Age and the seriousness").click()
    box(page, "t_critical").fill("2.262")
    page.reload()
    expect(box(page, "t_critical")).to_have_value("2.262")
    check(page)
    press(page, "Check my answers")
    expect(page.locator(".total")).to_contain_text("1 out of 1")
    check(page)
    page.get_by_role("link", name="Practice").click()
    check(page)

    page.get_by_role("link", name="Your work").click()
    box(page, "t_critical").fill("2.306")
    press(page, "Hand in")
    expect(page.locator(".total")).to_contain_text("5 out of 5")
    expect(page.get_by_text("Worked solution")).to_be_visible()
    check(page)


def test_typing_survives_a_server_that_is_down(course, serve, new_page):
    site = course()
    url, server = serve("serve", "--config", site.config)
    page = new_page()
    page.goto(site.link(base_url=url))
    server.terminate()
    server.wait()
    box(page, "slope").fill("-1.25")
    expect(page.get_by_role("status")).to_contain_text("Not saved yet")
    page.goto("about:blank")
    serve("serve", "--config", site.config, port=url.rpartition(":")[2])
    page.goto(site.link(base_url=url))
    expect(box(page, "slope")).to_have_value("-1.25")
    expect(page.get_by_role("status")).to_have_text("Draft saved")
    assert site.draft() == {"crime.slope": "-1.25"}
    assert page.evaluate("localStorage.length") == 0


def test_typing_done_offline_never_replaces_newer_text_unasked(course, serve, new_page):
    site = course()
    url, _ = serve("serve", "--config", site.config)
    first, second = new_page(**PHONE), new_page()
    first.goto(site.link(base_url=url))
    first.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('offline')) }")
    box(first, "slope").fill("1.1")
    box(first, "mse").fill("7")
    expect(first.get_by_role("status")).to_contain_text("Not saved yet")
    first.goto("about:blank")

    second.goto(site.link(base_url=url))
    box(second, "slope").fill("2.2")
    box(second, "sse").fill("9")
    expect(second.get_by_role("status")).to_have_text("Draft saved")
    with first.expect_response("**/draft"):
        first.goto(site.link(base_url=url))
    assert site.draft() == {"crime.slope": "2.2", "crime.sse": "9", "crime.mse": "7"}
    expect(box(first, "slope")).to_have_value("2.2")
    check(first)
    press(first, "1.1 (here)")
    expect(first.get_by_role("status")).to_have_text("Draft saved")
    assert site.draft()["crime.slope"] == "1.1"

    # The second page is still open, and knows nothing of the 7.
    box(second, "mse").fill("8")
    press(second, "7 (other device)")
    expect(box(second, "mse")).to_have_value("7")


def test_without_scripts(course, serve, new_page):
    site = course()
    url, _ = serve("serve", "--config", site.config)
    page = new_page(java_script_enabled=False)
    page.goto(site.link(base_url=url))
    box(page, "slope").fill(site.answers()["crime.slope"])
    box(page, "slope").press("Enter")
    press(page, "Save draft")
    expect(page.get_by_text("Your draft is saved")).to_be_visible()
    assert not site.stored()
    page.get_by_role("button", name="Hand in").press("Enter")
    press(page, "Hand in anyway")
    expect(page.locator(".total")).to_contain_text("1 out of 5")


def test_written_answers_are_typed_and_then_marked_by_keyboard(course, serve, new_page):
    site = course(problems=[PROBLEM | {"ask": ["slope", "interpret_slope"]}])
    site.hand_in("s2", {"crime.interpret_slope": "Something else."})
    site.instructor()
    url, _ = serve("serve", "--config", site.config)
    page = new_page(**PHONE)
    page.goto(site.link(base_url=url))
    box(page, "slope").fill(slope := site.answers()["crime.slope"])
    box(page, "interpret_slope").press_sequentially(f"Up by {slope}\na year.")
    expect(page.get_by_role("status")).to_have_text("Draft saved")
    check(page)
    press(page, "Hand in")
    expect(page.locator(".total")).to_contain_text("1 out of 1 so far")
    check(page)

    page.goto(f"{url}/instructor/")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.get_by_role("link", name="Written answers", exact=True).click()
    check(page)
    page.get_by_role("link", name="Mark 2 answers").click()
    check(page)
    for keys in (["2", "c", "1", "Enter"], ["b"], ["3", "Enter"], ["2", "3", "Enter"]):
        expect(page.locator("#save")).to_be_focused()
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text("No answer")
    assert (site.points("s1"), site.points("s2")) == (4, 3)


def test_grids_and_choices(course, serve, new_page):
    example = (PROBLEMS / "assignments/chapter-9.yaml").read_text(encoding="utf-8")
    site = course(**yaml.safe_load(example) | {"id": "hw", "seed": 7})
    url, _ = serve("serve", "--config", site.config)
    page = new_page(**PHONE)
    page.goto(site.link(base_url=url))
    page.locator(".cell input").first.fill("1..2")
    ticks = page.locator("[type=checkbox]")
    ticks.nth(0).check()
    ticks.nth(2).check()
    page.locator("[type=radio]").nth(1).check()
    expect(page.get_by_role("alert")).to_have_count(1)
    expect(page.get_by_role("status")).to_have_text("Draft saved")
    page.reload()
    expect(page.locator(":checked")).to_have_count(3)
    expect(page.locator(".error")).to_have_count(1)
    edges = page.locator(".cell input").evaluate_all(
        "all => all.map(e => e.getBoundingClientRect().right)"
    )
    assert len(edges) > 20
    assert max(edges) <= PHONE["viewport"]["width"]
    check(page)


def printed(page, path):
    page.goto(path.as_uri())
    return [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(format="Letter"))).pages]


def test_what_is_printed(course, browser):
    site = course(problems=[PROBLEM | {"n": 20, "ask": ["hand-calculation"]}], students=12)
    site.hand_in("s1")
    site.hand_in("s2", {"crime.sxx": "1"})
    site.run("grade")
    out = site.config.parent / "out/hw"
    with browser.new_page(viewport={"width": 680, "height": 900}) as page:
        assert len(printed(page, out / "feedback/s1.html")) == 1
        assert "Student 12" in " ".join(
            "".join(printed(page, out / "instructor/report.html")).split()
        )
        page.goto((out / "feedback/s2.html").as_uri())
        page.emulate_media(media="print")
        assert page.evaluate("document.documentElement.scrollWidth") <= 680


def test_an_instructor_on_the_demo(serve, new_page, tmp_path):
    url, server = serve("demo", "--out", tmp_path, "--serve")
    fresh_link, _, password = (server.stdout.readline().split()[-1] for _ in range(3))
    page, student = new_page(), new_page()
    for address in ("/", "/nowhere", "/instructor/"):
        page.goto(url + address)
        check(page)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    expect(page.get_by_text("divided SSE by n − 1")).to_be_visible()
    check(page)

    page.get_by_role("link", name="(s003)").first.click()
    page.get_by_text("Change a mark").click()
    page.get_by_label("Part").first.select_option("total")
    page.get_by_label("Points", exact=True).fill("25.5")
    press(page, "Save mark")
    expect(page.locator(".total")).to_contain_text("25.5 out of 26")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    check(page)

    page.get_by_role("link", name="Students").click()
    check(page)
    page.get_by_role("link", name="(s029)").click()
    page.get_by_text("Extend the deadline").click()
    page.get_by_label("New due time").fill("2999-01-02T10:30")
    press(page, "Save")
    check(page)
    student.goto(fresh_link)
    expect(student.get_by_text("2 Jan 2999, 10:30")).to_be_visible()

    page.get_by_role("link", name="Files").click()
    table = f"User ID,Submitted,crime.t_critical\ns029,{in_days(0)},2.306\n".encode()
    page.get_by_label("File").set_input_files({"name": "late.csv", "mimeType": "", "buffer": table})
    press(page, "Upload and mark")
    expect(page.get_by_text("Added work from 1 student", exact=False).last).to_be_visible()
    check(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="gradebook.csv", exact=True).click()
    gradebook = download.value.path().read_text(encoding="utf-8")
    assert "s003,Simulated Student 3,25.5," in gradebook
    assert "s029,Simulated Student 29,1," in gradebook

    page.get_by_role("link", name="Report").click()
    page.get_by_text("Close it now").click()
    press(page, "Close for everyone")
    student.reload()
    expect(student.get_by_text("This assignment has closed")).to_be_visible()
    page.get_by_role("link", name="Sign out").click()
    check(page)
    press(page, "Sign out")
    expect(page.get_by_role("link", name="Sign in as an instructor")).to_be_visible()

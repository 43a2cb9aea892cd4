"""The stored working, close calls and follow-through on the instructor's page about a student."""

PUBLISHED = {"id": "crime", "scenario": "crime-seriousness", "data": "published"}


def page(site, student="s1"):
    return site.instructor().open(site.page_of(student)).text


def test_the_page_shows_the_working_behind_an_accepted_answer(course):
    site = course(problems=[PUBLISHED | {"ask": ["slope", "t"]}])
    site.hand_in("s1", {"crime.slope": "1.197", "crime.t": "10.88"})
    assert "SE(b) = 0.11." in page(site)
    assert "Withhold follow-through" not in page(site)


def test_the_page_gives_both_readings_of_a_close_call(course):
    site = course(problems=[PUBLISHED | {"ask": ["s"]}])
    site.hand_in("s1", {"crime.s": "5.1"})
    assert "A close call." in page(site)
    assert "The other reading is sound work with rounding" in page(site)


def test_one_button_withholds_follow_through_and_one_restores_it(course):
    site = course(problems=[PUBLISHED | {"ask": ["slope", "intercept", "r"]}])
    site.hand_in("s1", {"crime.slope": "1.297", "crime.intercept": "-9.392"})
    for verb, word, points in ("Withhold", "withheld", 1), ("Restore", "restored", 2):
        assert f'name="follow_through" value="{word}">{verb} it' in page(site)
        site.manage("s1", part="crime.slope", follow_through=word)
        assert site.points() == points

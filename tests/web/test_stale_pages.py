"""Forms that stay open while something changes: on another device, or on the clock."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from tests.web.browsing import PROBLEM, Form, edit

COLUMNS = [f"crime.{part}" for part in PROBLEM["ask"]]
ONES = dict.fromkeys(COLUMNS, "1")


def save(visitor, page, changes=()):
    return visitor.post("/a/hw/?save", Form(page.text).fields | dict(changes), follow=True)


def test_saving_a_stale_page_keeps_the_newer_text_of_boxes_that_it_left_alone(course, database):
    site = course(database)
    (one, stale), (other, fresh) = site.student(), site.student()
    save(other, fresh, {"crime.slope": "1.5", "crime.sse": "30"})
    fields = Form(save(one, stale, {"crime.mse": "4"}).text).fields
    assert [fields[column] for column in COLUMNS] == ["1.5", "", "30", "4", ""]
    assert not site.stored()


def test_where_both_devices_changed_a_box_the_student_chooses(course):
    site = course()
    (one, stale), (other, fresh) = site.student(), site.student()
    save(other, fresh, {"crime.slope": "1.5"})
    asking = save(one, stale, {"crime.slope": "2.5"})
    assert "On another device you put “1.5” here" in asking.text
    assert site.draft()["crime.slope"] == "1.5"
    save(one, asking)
    assert site.draft()["crime.slope"] == "2.5"


def test_a_stale_page_hands_in_nothing_that_the_student_has_not_seen(course):
    site = course()
    visitor, form = site.student()
    stale, (other, fresh) = save(visitor, form, ONES), site.student()
    save(other, fresh, site.answers())
    asking = visitor.submit(stale)
    assert "newer answers from another device" in asking.text
    assert not site.stored()
    assert "(100%)" in visitor.submit(asking).text


def test_an_attempt_made_since_the_page_was_opened_is_pointed_out_first(course):
    site = course(attempts={"allowed": 3})
    visitor, form = site.student()
    stale = save(visitor, form, ONES)
    site.hand_in()
    asking = visitor.submit(stale)
    assert "An attempt was made since you opened this page" in asking.text
    assert (len(site.stored()), site.points()) == (1, 5)
    visitor.submit(asking, ONES)
    assert (len(site.stored()), site.points()) == (2, 0)


def test_a_form_held_across_the_deadline_states_the_penalty_first(course, monkeypatch):
    due = datetime.now(UTC) + timedelta(hours=1)
    site = course(deadline={"due": f"{due:%F %H:%M}", "zone": "UTC", "penalty_per_day": "10%"})
    visitor, page = site.student()
    assert "is late" not in page.text
    for days, share in ((0, 10), (1, 20)):
        monkeypatch.setattr(timezone, "now", lambda days=days: due + timedelta(days, hours=1))
        page = visitor.submit(page, site.answers())
        assert f"now is late, and loses {share}% of the points" in page.text
        assert not site.stored()
    assert "<strong>4</strong> out of 5" in visitor.submit(page).text


def test_a_form_that_showed_other_settings_is_shown_again(course):
    site = course()
    visitor, form = site.student()
    before = site.answers()
    edit(site.config, "  n: 10", "  n: 10\n  confidence: 0.9")
    assert "The questions have changed" in visitor.submit(form, before).text
    assert not site.stored()

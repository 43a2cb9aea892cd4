import pytest
import yaml

import grader

PROBLEMS = [
    {
        "id": "crime",
        "scenario": "crime-seriousness",
        "n": 8,
        "ask": [
            {"part": "slope", "points": 1.5},
            "intercept",
            {
                "part": "sign",
                "text": "The slope is",
                "options": [{"text": "above 0; rising", "when": "slope > 0"}, {"text": "not"}],
            },
        ],
    },
    {"id": "sleep", "scenario": "screen-sleep", "n": 8, "ask": ["r"]},
]
ROSTER = "student_id,name,email\n" + "".join(
    f"s{n},{name},s{n}@example.edu\n" for n, name in enumerate(["Ann Lee", "Bo Wu", "Cy Ito"], 1)
)


@pytest.fixture
def make(tmp_path):
    """Loads an assignment of 4.5 points, or one with the settings given."""

    def make(roster=ROSTER, **settings):
        config = {"id": "hw", "title": "Homework", "seed": 5, "problems": PROBLEMS} | settings
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
        (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
        return grader.load(tmp_path / "config.yaml")

    return make

"""Has the database itself refuse to change what a student handed in."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_WHEN = "TRIGGER answers_are_final BEFORE UPDATE OF answers, details, arrived ON record_attempt"
_REFUSAL = "'Attempts cannot be changed.'"
# SQLite drops a table's triggers when a migration rebuilds it, so such a one must run these again.
_TRIGGERS = {
    "sqlite": [f"CREATE {_WHEN} BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"],
    "postgresql": [
        "CREATE FUNCTION keep_answers() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$",
        f"CREATE {_WHEN} EXECUTE FUNCTION keep_answers()",
    ],
}


def add_trigger(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in _TRIGGERS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("record", "0001_initial")]
    operations = [migrations.RunPython(add_trigger)]

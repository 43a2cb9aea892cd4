"""A table saved as a web page: the one Moodle download that keeps a typed `<0.001`."""

from html.parser import HTMLParser

from grader.files.uploads import Upload


def is_web_page(upload: Upload) -> bool:
    return upload.data[:100].lstrip().lower().startswith((b"<!doctype html", b"<html", b"<table"))


def page_rows(upload: Upload) -> list[list[str]]:
    cells = _Cells()
    # The parser raises on a malformed "<![", which a browser would take for a comment.
    cells.feed(upload.text().replace("<![", "<!-["))
    return [list(map("".join, row)) for row in cells.rows]


class _Cells(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[list[str]]] = []
        self._in_cell = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "tr":
            self.rows.append([])
            self._in_cell = False
        elif tag in ("td", "th") and self.rows:
            self.rows[-1].append([])
            self._in_cell = True
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        self._in_cell = self._in_cell and tag not in ("td", "th")

    def handle_data(self, data: str) -> None:
        if self._in_cell:
            self.rows[-1][-1].append(data)

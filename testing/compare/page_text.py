"""Prints a page's text, a line for each piece: the enclosing tag, a space and the text.

Fails unless the page is self-contained and free of scripts, and its ids are whole.
"""

import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from typing import List, Optional, Set, Tuple

EMBEDDING_TAGS = {"script", "link", "img", "image", "iframe", "object", "embed", "a"}


class PageReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tag = ""
        self.ids: Set[str] = set()
        self.references: Set[str] = set()

    def handle_starttag(self, tag: str, attrs: List[Tuple[str, Optional[str]]]) -> None:
        assert tag not in EMBEDDING_TAGS, tag
        self.tag = tag
        for name, value in attrs:
            assert value is not None and not name.startswith("on") and name != "src", name
            if name == "id":
                assert value not in self.ids, value
                self.ids.add(value)
            self.references.update(re.findall(r"url\((.*?)\)", value))
            if name.endswith("href"):
                self.references.add(value)

    def handle_data(self, data: str) -> None:
        if self.tag == "style":
            assert "url(" not in data and "@import" not in data
        elif data.strip():
            sys.stdout.buffer.write(f"{self.tag} {data.strip()}\n".encode())


reader = PageReader()
reader.feed(Path(sys.argv[1]).read_text(encoding="utf-8"))
assert reader.references <= {f"#{name}" for name in reader.ids}, reader.references

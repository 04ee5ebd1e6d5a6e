"""Writes a one-page EPUB for each book of a Calibre library. Usage: make_books.py LIBRARY"""

import sqlite3
import sys
from pathlib import Path
from zipfile import ZipFile, ZipInfo

CONTAINER = """<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>"""
PACKAGE = """<package version="3.0" unique-identifier="id" xmlns="http://www.idpf.org/2007/opf">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{uuid}</dc:identifier><dc:title>{title}</dc:title></metadata>
<manifest><item id="page" href="page.xhtml" media-type="application/xhtml+xml"/></manifest>
<spine><itemref idref="page"/></spine></package>"""
PAGE = """<html xmlns="http://www.w3.org/1999/xhtml"><head><title>{title}</title></head>
<body><h1>{title}</h1>{text}</body></html>"""
BOOKS = """SELECT title, uuid, path, name, text FROM books
JOIN data ON data.book = books.id JOIN comments ON comments.book = books.id"""


def main(library: Path) -> None:
    database = sqlite3.connect(library / "metadata.db")
    for title, uuid, path, name, text in database.execute(BOOKS):
        folder = library / path
        folder.mkdir(parents=True)
        parts = {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": CONTAINER,
            "book.opf": PACKAGE.format(uuid=uuid, title=title),
            "page.xhtml": PAGE.format(title=title, text=text),
        }
        with ZipFile(folder / f"{name}.epub", "w") as epub:
            for part, content in parts.items():
                epub.writestr(ZipInfo(part), content)
    database.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Excel workbooks since 2007: xlsx, and xlsb, whose cells are binary."""

from collections.abc import Iterator

from desktop_search.readers.excel.binary_workbook import BinaryWorkbook
from desktop_search.readers.excel.built_in_password import unlocked
from desktop_search.readers.excel.xml_workbook import XmlWorkbook
from desktop_search.readers.office.compound_writer import SIGNATURE
from desktop_search.readers.office.ooxml import OfficePackage
from desktop_search.readers.office.runs import RunReader
from desktop_search.readers.problems import ReadError
from desktop_search.readers.prose import Prose
from desktop_search.readers.sheets import Sheet, fill_sheets
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code


def read(source: Source) -> Iterator[Document | Member]:
    is_encrypted = source.rewound().read(len(SIGNATURE)) == SIGNATURE
    package = OfficePackage(unlocked(source) if is_encrypted else source)
    if is_encrypted and not package.main_part().startswith("xl/"):
        raise ReadError(Code.NEEDS_PASSWORD)  # The password is only Excel's to know.
    sheets = list(_sheets(package))
    yield fill_sheets(package.new_document(Kind.SPREADSHEET), sheets)
    yield from package.embedded_objects()


def _sheets(package: OfficePackage) -> Iterator[Sheet]:
    main = package.main_part()
    workbook = BinaryWorkbook(package, main) if main.endswith(".bin") else XmlWorkbook(package, main)
    for role, read_part in (("styles", workbook.read_styles), ("sharedStrings", workbook.read_strings)):
        for part in package.related(main, role):
            with package.surviving_damage():
                read_part(part)
    links = package.relationships(main)
    for name, link_id in workbook.listed_sheets:
        sheet, reader = Sheet(name, package.source.allowance), RunReader(Prose())
        if link := links.get(link_id):
            with package.surviving_damage():
                workbook.read_sheet(link.part, sheet)
            package.read_related_text(link.part, reader)
        elif link_id:  # A module of macros is listed without one.
            package.note_damage()
        sheet.asides += (*reader.page_text().splitlines(), *workbook.styles.take_full_dates())
        yield sheet

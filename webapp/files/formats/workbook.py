"""An xlsx, xls or ods workbook to sheets."""

import io
import re
from zipfile import ZipFile

from webapp.files.cells import written
from webapp.files.formats.sheet import Sheet, check_cells, check_extent, sheet_of
from webapp.model.errors import InputError

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_UNCALCULATED = re.compile(rb'<c (r="\w+")(?: s="\d+")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/)?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")


def workbook_sheets(data: bytes) -> list[Sheet]:
    """Return the sheets that a person sees on opening the workbook."""
    # Imported here, since CSV files are also read where this library is missing.
    from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

    def text(cell: object) -> str:
        return written(cell) if isinstance(cell, float) else cell.value if isinstance(cell, CellError) else str(cell)

    def read(name: str) -> Sheet:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        bottom, right = sheet.end or (0, 0)
        check_extent(bottom + 1, right + 1)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        return sheet_of(name, ([*map(text, row)] for row in rows))

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            read(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # A panic in the library's Rust code is not an Exception.
        raise InputError("The file is damaged, or it is not an xlsx, xls or ods workbook.") from None


def with_formulas_shown(archive: ZipFile) -> bytes | None:
    """Return the workbook with each formula that a script left uncalculated as text, where it would read as blank."""
    sheets = {name: archive.read(name) for name in archive.namelist() if "worksheets/" in name}
    if not any(_UNCALCULATED.search(sheet) for sheet in sheets.values() if b"<f>" in sheet):
        return None
    with ZipFile(data := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            shown = name in sheets and _UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', sheets[name])
            copy.writestr(name, shown or archive.read(name))
    return data.getvalue()


def check_reach(archive: ZipFile) -> None:
    """Refuse a far-off cell in advance, since the library would set memory aside for all those before it."""
    cells = 0
    for name in archive.namelist():
        if name == "content.xml" or "worksheets/" in name:
            sheets = (_ods_extents if name == "content.xml" else _xlsx_extents)(archive.read(name))
            cells += sum(height * width for height, width in sheets)
            check_cells(cells)


def _xlsx_extents(content: bytes) -> list[tuple[int, int]]:
    height = width = 0
    for cell in _XLSX_CELL.finditer(content):
        column = 0
        for letter in cell[1]:
            column = column * 26 + letter - ord("A") + 1
        height, width = max(height, int(cell[2])), max(width, column)
        check_extent(height, width)
    return [(height, width)]


def _ods_extents(content: bytes) -> list[tuple[int, int]]:
    extents, row, column = [(0, 0)], 0, 0
    for tag in _ODS_TAG.finditer(content):
        attributes = tag[2] or b""
        times = int(repeat[1]) if (repeat := _ODS_REPEAT.search(attributes)) else 1
        if tag[1] == b"table":
            extents.append((0, 0))
            row = 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in attributes:
                extents[-1] = row, max(extents[-1][1], column)
                check_extent(*extents[-1])
    return extents

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_search.readers.excel.number_formats import NumberFormat

AFTERNOON = 45123.6076388889  # 16 July 2023, 14:35
ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'
PHONE = "[<=9999999]###-####;(###) ###-####"


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("0,000", 5, "0,005"),
        ("0,000.0#", 5.25, "0,005.25"),
        ("00,000.0", 123.45, "00,123.5"),
        ("0,000", 1234567, "1,234,567"),
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 1234567890123450, "1234567890123450"),
        ("General", 0.00001, "0.00001"),
        ("@", 12.5, "12.5"),
        ('"No. "General', 7, "No. 7"),
        ("0", 2.5, "3"),
        ("0.00", 1.005, "1.01"),
        ("0.00", -0.001, "0.00"),
        ("0.00", 123456789012345, "123456789012345.00"),
        ("0.0#", 2.5, "2.5"),
        ("#.00", 0.5, ".50"),
        ("#,###", 1234567, "1,234,567"),
        ('0.0,,"M"', -1234567, "-1.2M"),
        ("0.0%", 0.125, "12.5%"),
        ("00000", 2134, "02134"),
        ("000-00-0000", 12345678, "012-34-5678"),
        (PHONE, 5550104, "555-0104"),
        (PHONE, 2025550104, "(202) 555-0104"),
        (r"#,##0.00\ [$€-407]", -1234.5, "-1,234.50 €"),
        ("$#,##0.00_);[Red]($#,##0.00)", -1234.5, "($1,234.50)"),
        (ACCOUNTING, 0, "$ -"),
        ('0.0" m; 0%"', 2, "2.0 m; 0%"),
        ("0.0 kg", 2, "2.0 kg"),
        ("0.00E+00", 99999, "1.00E+05"),
        ("##0.0E+0", 0.0004, "400.0E-6"),
        ("# ?/?", 2.5, "2 1/2"),
        ("# ?/?", 0.99999, "1"),
        ("# ??/??", 0.3125, "5/16"),
        ("?/8", 1.25, "10/8"),
        (";;;", 42, "42"),
        ("0;-0;;@", 0, ""),
        ("dd.mm.yyyy", AFTERNOON, "16.07.2023"),
        ("[$-F800]dddd, mmmm d, yyyy;@", AFTERNOON, "Sunday, July 16, 2023"),
        ("D-MMM-YY", AFTERNOON, "16-Jul-23"),
        ('yyyy"年"m"月"d"日"', AFTERNOON, "2023年7月16日"),
        ("m/d/yy h:mm", AFTERNOON, "7/16/23 14:35"),
        ("h:mm AM/PM", AFTERNOON, "2:35 PM"),
        ("h:mm AM/PM", 0, "12:00 AM"),
        ("mm:ss.0", 0.0004, "00:34.6"),
        ("[h]:mm", -1.5, "-36:00"),
        ("yyyy-mm-dd", 1, "1900-01-01"),
        ("yyyy-mm-dd", 61, "1900-03-01"),
        ("yyyy-mm-dd", -364, "1898-12-31"),
        ("yyyy-mm-dd", 5551234567, "5551234567"),
    ],
)
def test_a_number_is_displayed_by_its_format(code, value, shown):
    assert NumberFormat(code, False, set()).number(value) == shown


def test_text_gets_the_words_around_it():
    assert NumberFormat('0;0;0;"Flat "@', False, set()).text("B") == "Flat B"


@pytest.mark.parametrize(
    ("code", "noted"),
    [("m/d/yy", {"2023-07-16"}), ("mmmm yyyy", {"2023-07-16"}), ("d mmm yyyy", set()), ("h:mm", set())],
)
def test_a_date_that_is_displayed_in_part_is_noted_in_full(code, noted):
    full_dates = set()
    NumberFormat(code, False, full_dates).number(AFTERNOON)
    assert full_dates == noted


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from([*'0#?.,%/;@"\\_*[]{}ymdhsebg8 \t', "E+", "[h]", "[<1]", "AM/PM"]), max_size=12),
    st.floats(),
)
def test_any_code_displays_any_number_within_its_cell(pieces, value):
    shown = NumberFormat("".join(pieces), False, set()).number(value)
    assert shown or not value
    assert "\t" not in shown

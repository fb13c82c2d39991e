"""The cells of Excel's three file formats, as Excel displays them."""

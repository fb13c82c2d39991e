"""What a PDF page says, where the text that PDFium gives is not what a person sees."""

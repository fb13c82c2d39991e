"""Text with a syntax, as a person sees it. Every line stays where the file has it.

Each syntax is a module whose `shown(block, codec)` needs nothing but that block, so a long file is
still read in pieces. `choice` picks the module.
"""

"""The one table of piece numbers and characters that have a meaning of their own in rennet.

Most are Unicode noncharacters, which are set aside for a program's own use. Where a user's text
holds one, it is carried around the model as a protected span.
"""

# The first pieces of every vocabulary. PAD is also the decoder's first input.
PAD, END, UNKNOWN = 0, 1, 2
SPECIAL_PIECES = ["<pad>", "</s>", "<unk>"]
END_LABEL = SPECIAL_PIECES[END]

# The model reads and writes these. They are the next 16 pieces of a vocabulary that can copy.
SLOTS = "".join(map(chr, range(0xFDD0, 0xFDD8)))  # each stands for a span that must come through
POINTERS = "".join(map(chr, range(0xFDD8, 0xFDE0)))  # each follows a word that the model may copy

# In training, one of these opens a source that is not from the main corpus. They are control
# characters, since any vocabulary of subwords can spell those in one byte.
EXTRA_ORIGINS, BACK_TRANSLATED = "\x10\x11\x12\x13\x14\x15\x16\x17", "\x18"

# Each stands for one protected span while the text around it is worked on.
HOLE = "\ufffc"
CLOSING_TAG = "\ufde0"  # in sentence splitting, a tag such as </b>
ASIDE = "\ufde1"  # in sentence splitting, any other tag, or an emoji

SPACE_SIGN = "▁"  # how SentencePiece writes a space
LITERAL_SPACE_SIGN = "\ufdef"  # how we write a real ▁, so that it is not read as a space

# Where a TMX or XLIFF segment had an inline code. XML cannot hold either character.
FORMATTING_CODE, STANDALONE_CODE = "\x01", "\x02"

# All that a user's text must not pass on to the model unprotected.
RESERVED = HOLE + "".join(map(chr, range(0xFDD0, 0xFDF0)))

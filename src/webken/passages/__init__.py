"""Finding one's way in a Document: outline, sections, ranked passages and windows. Pure, with no I/O."""

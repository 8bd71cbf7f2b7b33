"""Processes that can be killed: parsing, OCR and outside commands."""

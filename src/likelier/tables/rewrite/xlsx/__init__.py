"""Rewriting text columns of an Excel workbook."""

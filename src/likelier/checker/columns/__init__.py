"""Checking and fixing the columns of tables, whose formats `likelier.tables` knows."""

"""Checking and fixing files. A front end starts from `workspace.Workspace`."""

"""Finds a student's written answers, in Markdown files, in notebooks and as attached files."""

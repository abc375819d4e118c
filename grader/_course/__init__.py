"""Courses: their specs, their validation and their templates. Nothing here runs course code."""

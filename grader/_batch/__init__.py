"""Grading a class: from a download, through the judge, into the gradebook."""

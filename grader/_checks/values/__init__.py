"""The types of value that tasks take and return. Each has one adapter, which registers itself."""

from . import containers, numbers, paths, sparse, tables, text, times

__all__ = ["containers", "numbers", "paths", "sparse", "tables", "text", "times"]

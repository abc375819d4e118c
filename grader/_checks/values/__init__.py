"""The types of value that tasks take and return. Each has one adapter, which registers itself."""

from . import containers, numbers, paths, text

__all__ = ["containers", "numbers", "paths", "text"]

"""From source to module: reading, parsing, following imports, and running a file."""

"""The gradebook: what was graded, what staff changed, and the marks that follow."""

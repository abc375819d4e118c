"""The routes. They read a request, call the rest of the package, and render."""

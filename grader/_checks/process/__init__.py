"""A caller whose student code runs in a child process. The sandbox confines that process."""

"""What a student's notebook and a hidden test call. It needs no nbgrader and starts no process."""

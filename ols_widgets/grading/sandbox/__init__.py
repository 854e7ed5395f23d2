"""Running a student's code in a process of its own, shut away from the key."""

"""What `grade` writes for the instructor and the students."""

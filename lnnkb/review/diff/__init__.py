"""`lnnkb diff`: what a change to the records, or a change of release, means for users."""

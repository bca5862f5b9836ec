"""A module for each contestant, with a function for each task that it can do."""

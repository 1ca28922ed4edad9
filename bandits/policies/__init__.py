"""The contract that a policy follows, and one file for each family."""

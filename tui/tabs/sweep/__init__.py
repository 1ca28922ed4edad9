"""Regret at several values of one parameter."""

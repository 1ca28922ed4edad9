"""One file an experiment: a frozen spec in, and ever fuller results out.

An experiment is a generator that yields a `Progress` about every 50 ms. To cancel it, stop
iterating.
"""

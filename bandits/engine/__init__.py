"""Many runs at once: `lockstep` is the reference, and `lookahead` the fast path that equals it."""

"""Many runs at once: `lockstep` is the reference, and `fast/` holds what equals it."""

"""All that exists only for speed. Every path here makes the pulls that lockstep makes."""

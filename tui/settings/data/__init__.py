"""A data file as plain arrays: `sheet` splits it, `cells` reads numbers, `shapes` finds arms."""

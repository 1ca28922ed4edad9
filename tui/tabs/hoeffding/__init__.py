"""How far a sample mean strays, beside Hoeffding's bound."""

"""What pays: the laws of rewards, the arms' means, and the named problems."""

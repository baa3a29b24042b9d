"""From tiles to a round: the copies in a set, groups, hands, seats and doubts."""

"""Chips and people across rounds: balances, debts, standings, regulars and exports."""

"""The rule language: its parser, its checker and its evaluator."""

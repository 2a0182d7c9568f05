"""SavedModels and checkpoints. Their variables and tables are resolved, and what is left is read as a frozen graph."""

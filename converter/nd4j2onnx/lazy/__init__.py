"""Constants that stay in their file, and are computed a block at a time when they are written."""

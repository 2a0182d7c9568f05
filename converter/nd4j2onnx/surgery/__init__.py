"""Changes what a model takes and gives: cuts, fixed inputs, names and layouts."""

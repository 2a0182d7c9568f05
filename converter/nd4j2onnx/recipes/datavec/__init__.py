"""The step `table`: DataVec's TransformProcess, from its file to the features of a network."""

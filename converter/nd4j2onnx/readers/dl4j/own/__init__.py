"""Classes of the user's own, whose code is not in the file: described by a schema, captured, or refused."""

"""What differs between the machines and programs that the converter runs in. It needs only the standard library."""

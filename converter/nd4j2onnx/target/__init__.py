"""What the engine that will run a model lacks or gets wrong. docs/targets.md describes the file that says so."""

"""Networks and normalizers in other files than DL4J's own: Java's object streams, and those of Weka, KNIME and RL4J."""

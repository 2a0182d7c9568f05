"""Recognises a counted loop whose body is recurrent cells, and puts ONNX's LSTM, GRU or RNN in its place."""

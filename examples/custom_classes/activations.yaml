# yaml-language-server: $schema=../../schemas/schema.json
version: 1
ops:
  - name: snake
    summary: x + sin(waveNumber * x)^2 / waveNumber
    inputs: [x]
    args:
      waveNumber: float
    dl4j_class:
      activation: com.acme.Own$Snake
    lower: x + square(sin(waveNumber * x)) / waveNumber

  - name: blend
    summary: a weighted sum of x and of another activation of x
    inputs: [x]
    args:
      weights: floats
      inner: activation
    dl4j_class:
      activation: com.acme.Own$Blend
    lower: weights[0] * x + weights[1] * apply_activation(x, activation=inner)
    examples: ["op(floats(2, 3), weights=[0.1, 1.5], inner='tanh')"]

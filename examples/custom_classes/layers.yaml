# yaml-language-server: $schema=../../schemas/schema.json
version: 1
ops:
  - name: residual
    summary: a dense layer, plus a share of its input
    inputs: [x, W, b, mask=None]
    args:
      activationFn: activation
      keep: float
    dl4j_class:
      layer: com.acme.Own$Residual
      parameters:
        W: {shape: [nIn, nOut], order: f}
        b: [nOut]
      takes: NC
      channels: nIn
      gives: NC
      mask: keep
    lower: |
      # BaseLayer applies the mask before the activation and after it.
      m = 1 if mask is None else mask
      apply_activation((x @ W + b) * m, activation=activationFn) * m + keep * x
    examples: ["op(floats(2, 3), floats(3, 3), floats(3), activationFn='tanh', keep=0.5)"]

  - name: two_activations
    summary: the layer of DL4J's CustomLayerExample, a dense one with an activation for each half of its units
    inputs: [x, W, b, mask=None]
    args:
      activationFn: activation
      secondActivationFunction: activation
    dl4j_class:
      layer:
        - org.deeplearning4j.regressiontest.customlayer100a.CustomLayer
        - org.nd4j.examples.numpy_cheatsheat.CustomLayer
      parameters:
        W: {shape: [nIn, nOut], order: f}
        b: [nOut]
      takes: NC
      channels: nIn
      gives: NC
      mask: keep
    lower: |
      sums = (x @ W + b) * (1 if mask is None else mask)
      half = dim(W, 1) // 2
      first = apply_activation(narrow(sums, 0, half, axis=1), activation=activationFn)
      second = apply_activation(narrow(sums, half, axis=1), activation=secondActivationFunction)
      join(first, second, axis=1)
    examples: ["op(floats(2, 3), floats(3, 5), floats(5), activationFn='tanh', secondActivationFunction='sigmoid')"]

  - name: tagged_dense
    summary: a DenseLayer that records its owner
    dl4j_class:
      layer: com.acme.Own$TaggedDense
      same_as: DenseLayer
      ignores: [owner]

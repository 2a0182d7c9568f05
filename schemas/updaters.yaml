# The optimisers' steps, as plain functions: from a gradient and a state, to the update and the next state.
# The settings are either scalar inputs or tArgs.
version: 1
ops:
  - name: updater_settings
    summary: an updater's settings as scalars in the dtype of its gradient
    internal: true
    inputs: [x, settings...]
    args:
      stored: floats = []
      count: int
    lower: |
      given = settings or stored
      assert len(given) == count, f"it takes {count} settings, not {len(given)}"
      [view(tensor(each, dtype(x)), []) for each in given]
    examples: ["op(floats(2), floats(), floats(1), count=2)"]

  - name: corrected_rate
    summary: a learning rate with its bias corrected; where that is 0 or not finite, ND4J takes epsilon
    internal: true
    inputs: [rate, epsilon]
    lower: where((abs(rate) > 0) & (abs(rate) < inf), rate, epsilon)

  - name: applygradientdescent
    aliases: [ApplyGradientDescent, apply_sgd]
    summary: parameters - rate * x
    ids: {custom: -2218063952865660720}
    inputs: [parameters, x, settings...]
    args: &stored
      stored: floats = tArgs[0:] | []
        -- the settings, in the order in which the rule unpacks them, unless inputs give them. The first is the learning
        rate, or AdaDelta's rho
    tensorflow: null
    onnx: ApplyGradientDescent
    lower: parameters - sgd_updater(x, *settings, stored=stored)
    notes:
      - ONNX has no op of the name that ND4J declares.
    examples: ["op(floats(2, 3), floats(2, 3), stored=[0.1])"]

  - name: sgd_updater
    summary: rate * x
    ids: {custom: 5175024015592046066}
    inputs: [x, settings...]
    args: *stored
    tensorflow: null
    onnx: null
    lower: x * updater_settings(x, *settings, stored=stored, count=1)[0]
    examples: ["op(floats(2, 3), floats())"]

  - name: nesterovs_updater
    summary: a step with Nesterov's momentum
    ids: {custom: 246346188663319022}
    inputs: [x, velocity, settings...]
    args: *stored
    tensorflow: null
    onnx: null
    lower: |
      rate, momentum = updater_settings(x, *settings, stored=stored, count=2)
      v = momentum * velocity - rate * x
      momentum * velocity - (momentum + 1) * v, v
    examples: ["op(floats(2, 3), floats(2, 3), stored=[0.1, 0.9])"]

  - name: ada_grad_updater
    summary: a step of AdaGrad
    ids: {custom: -5869502433854505805}
    inputs: [x, squares, settings...]
    args: *stored
    tensorflow: null
    onnx: null
    lower: |
      rate, epsilon = updater_settings(x, *settings, stored=stored, count=2)
      v = squares + x * x
      rate * x / (sqrt(v) + epsilon), v
    examples: ["op(floats(2, 3), floats(2, 3, low=0.2), stored=[0.1, 0.01])"]

  - name: rms_prop_updater
    summary: a step of RMSProp
    ids: {custom: 8080132858061807818}
    inputs: [x, squares, settings...]
    args: *stored
    tensorflow: null
    onnx: null
    lower: |
      rate, decay, epsilon = updater_settings(x, *settings, stored=stored, count=3)
      v = decay * squares + (1 - decay) * x * x
      rate * x / (sqrt(v) + epsilon), v
    examples: ["op(floats(2, 3), floats(2, 3, low=0.2), stored=[0.1, 0.9, 0.01])"]

  - name: ada_delta_updater
    summary: a step of AdaDelta
    ids: {custom: -3858407724353638637}
    inputs: [x, squares, squared_updates, settings...]
    args: *stored
    tensorflow: null
    onnx: null
    lower: |
      rho, epsilon = updater_settings(x, *settings, stored=stored, count=2)
      v = rho * squares + (1 - rho) * x * x
      update = x * sqrt(squared_updates + epsilon) / sqrt(v + epsilon)
      update, v, rho * squared_updates + (1 - rho) * update * update
    examples: ["op(floats(2, 3), floats(2, 3, low=0.2), floats(2, 3, low=0.2), stored=[0.9, 0.01])"]

  - name: adam_updater
    summary: a step of Adam
    ids: {custom: -1578899133148837120}
    inputs: [x, squares, mean, settings...]
    args: &counted
      stored: floats = tArgs[0:] | [] -- the learning rate, beta1, beta2 and epsilon, unless inputs give them
      iteration: int = iArgs[0] | 0 -- the number of earlier steps
    tensorflow: null
    onnx: null
    lower: |
      rate, beta1, beta2, epsilon = updater_settings(x, *settings, stored=stored, count=4)
      m, v = beta1 * mean + (1 - beta1) * x, beta2 * squares + (1 - beta2) * x * x
      rate = corrected_rate(rate * sqrt(1 - beta2 ** (iteration + 1)) / (1 - beta1 ** (iteration + 1)), epsilon)
      rate * m / (sqrt(v) + epsilon), v, m
    examples: &two_moments ["op(floats(2, 3), floats(2, 3, low=0.2), floats(2, 3), stored=[0.1, 0.8, 0.9, 0.01], iteration=2)"]

  - name: adabelief_updater
    summary: a step of AdaBelief
    ids: {custom: 3752858503194146078}
    inputs: [x, spread, mean, settings...]
    args: *counted
    tensorflow: null
    onnx: null
    lower: |
      rate, beta1, beta2, epsilon = updater_settings(x, *settings, stored=stored, count=4)
      m = beta1 * mean + (1 - beta1) * x
      v = beta2 * spread + (1 - beta2) * (x - m) * (x - m) + epsilon
      rate = corrected_rate(rate * sqrt(1 - beta2 ** (iteration + 1)) / (1 - beta1 ** (iteration + 1)), epsilon)
      rate * m / (sqrt(v) + epsilon), v, m
    examples: *two_moments

  - name: ada_max_updater
    summary: a step of AdaMax
    ids: {custom: -9022842702437327028}
    inputs: [x, peak, mean, settings...]
    args: *counted
    tensorflow: null
    onnx: null
    lower: |
      rate, beta1, beta2, epsilon = updater_settings(x, *settings, stored=stored, count=4)
      m, u = beta1 * mean + (1 - beta1) * x, maximum(beta2 * peak, abs(x)) + 1e-32
      corrected_rate(rate / (1 - beta1 ** (iteration + 1)), epsilon) * m / u, u, m
    examples: *two_moments

  - name: nadam_updater
    summary: a step of Nadam
    ids: {custom: -980097353191388055}
    inputs: [x, squares, mean, settings...]
    args: *counted
    tensorflow: null
    onnx: null
    lower: |
      rate, beta1, beta2, epsilon = updater_settings(x, *settings, stored=stored, count=4)
      m, v = beta1 * mean + (1 - beta1) * x, beta2 * squares + (1 - beta2) * x * x
      rate * (beta1 * m + (1 - beta1) * x) / (1 - beta1 ** (iteration + 1)) / (sqrt(v) + epsilon), v, m
    examples: *two_moments

  - name: ams_grad_updater
    summary: a step of AMSGrad
    ids: {custom: 4515846210559045807}
    inputs: [x, squares, mean, peak, settings...]
    args: *counted
    tensorflow: null
    onnx: null
    lower: |
      rate, beta1, beta2, epsilon = updater_settings(x, *settings, stored=stored, count=4)
      m, v = beta1 * mean + (1 - beta1) * x, beta2 * squares + (1 - beta2) * x * x
      rate = corrected_rate(rate * sqrt(1 - beta2 ** (iteration + 1)) / (1 - beta1 ** (iteration + 1)), epsilon)
      rate * m / (sqrt(maximum(peak, v)) + epsilon), v, m, maximum(peak, v)
    examples:
      - op(floats(2, 3), floats(2, 3, low=0.2), floats(2, 3), floats(2, 3, low=0.2), stored=[0.1, 0.8, 0.9, 0.01])

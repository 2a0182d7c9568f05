# Random ops. They draw from the same distributions as in ND4J and TensorFlow, but no seed carries over, since
# the generators differ.
version: 1
ops:
  - name: uniform_noise
    summary: uniform numbers in [0, 1)
    internal: true
    inputs: [shape]
    args: &noise
      to: dtype = "float32" -- the result's dtype
    lower: |
      sizes, drawn = tensor(shape, "int64"), widest_float() if to == "float64" else "float32"
      noise = (RandomUniform(shape=integers(sizes), dtype=drawn) if is_const(sizes) and integers(sizes) else
               RandomUniformLike(full(sizes, to=drawn)))
      # Rounding to 16 bits could give 1, so the noise is cut to as many even steps as the dtype has below 1.
      steps = 2048 if to == "float16" else 256 if to == "bfloat16" else None
      noise if to == "float64" else tensor(floor(noise * steps) / steps if steps else noise, to)
    gradient: zero
    examples: &shaped ["op([2, 3])", 'op(given([2, 3]), to="float64")']

  - name: normal_noise
    summary: standard normal numbers
    internal: true
    inputs: [shape]
    args: *noise
    lower: |
      sizes, drawn = tensor(shape, "int64"), widest_float() if to == "float64" else "float32"
      noise = (RandomNormal(shape=integers(sizes), dtype=drawn) if is_const(sizes) and integers(sizes) else
               RandomNormalLike(full(sizes, to=drawn)))
      noise if to == "float64" else tensor(noise, to)
    gradient: zero
    examples: *shaped

  # Its callers accept over 95% of their candidates, so that 8 of them all fail once in 10^10 draws.
  - name: first_accepted
    summary: along the first axis, the first candidate that is accepted
    internal: true
    inputs: [candidates, accepted]
    lower: drop_axes(take_along(candidates, ArgMax(tensor(accepted, "float32"), axis=0, keepdims=1)), axes=[0])
    examples: ["op(floats(3, 2, open=[]), bools(3, 2))"]

  - name: truncated_noise
    summary: standard normal numbers between -2 and 2
    internal: true
    inputs: [shape]
    args: *noise
    tensorflow:
      - TruncatedNormal(shape, *, dtype, seed=0, seed2=0): truncated_noise(shape, to=dtype)
    lower: |
      candidates = normal_noise([8, *entries(shape)], to=to)
      first_accepted(candidates, abs(candidates) <= 2)
    gradient: zero
    examples: *shaped

  # --- Legacy ops, whose shape and dtype are properties of the node

  - name: distribution_uniform
    summary: uniform numbers from low up to high
    ids: {random: 0}
    args:
      low: float = tArgs[0] | 0 -- the lower bound
      high: float = tArgs[1] | 1 -- the upper bound
      shape: ints = props.shape -- the result's shape
      to: dtype = props.dataType | declared | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: randomuniform(shape, bounds=[low, high], to=to)
    gradient: zero
    examples: ["op(shape=[2, 3], low=1, high=3)"]

  - name: distribution_gaussian
    summary: normal numbers
    ids: {random: 6}
    args: &gaussian
      mean: float = tArgs[0] | 0 -- the mean of the normal distribution
      deviation: float = tArgs[1] | 1 -- the standard deviation of the normal distribution
      shape: ints = props.shape -- the result's shape
      to: dtype = props.dataType | declared | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: normal_noise(shape, to=to) * deviation + mean
    gradient: zero
    examples: &scaled ["op(shape=[2, 3], mean=1, deviation=2)"]

  - name: distribution_lognormal
    summary: numbers whose logarithms are normal
    ids: {random: 10}
    args: *gaussian
    tensorflow: null
    onnx: null
    lower: exp(normal_noise(shape, to=to) * deviation + mean)
    gradient: zero
    examples: *scaled

  - name: distribution_truncated
    summary: normal numbers within two deviations of the mean
    ids: {random: 11}
    args: *gaussian
    tensorflow: null
    onnx: null
    lower: truncated_noise(shape, to=to) * deviation + mean
    gradient: zero
    notes:
      - ND4J tries a second time and then gives the mean itself. Here every number is a draw, as in TensorFlow.
    examples: *scaled

  - name: distribution_bernoulli
    summary: 1 with probability p, and otherwise 0
    ids: {random: 7}
    args:
      p: float = tArgs[0] | 0.5 -- the probability of a 1
      shape: ints = props.shape -- the result's shape
      to: dtype = props.dataType | declared | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: random_bernoulli(shape, p=p, to=to)
    gradient: zero
    examples: ["op(shape=[2, 3])"]

  - name: distribution_binomial
    summary: the number of successes in so many trials
    ids: {random: 8}
    args:
      trials: int = tArgs[0] -- the number of trials
      p: float = tArgs[1] -- the probability that a trial succeeds
      shape: ints = props.shape -- the result's shape
      to: dtype = props.dataType | declared | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: {python: sampling.binomial}
    gradient: zero
    examples: ["op(trials=5, p=0.3, shape=[2, 3])"]

  - name: distribution_binomial_ex
    summary: binomial numbers, each with a probability of its own
    ids: {random: 9}
    tensorflow: null
    onnx: null
    unsupported: &fills_an_array it fills an array that its caller supplies, and has no form for a SameDiff graph

  - name: choice
    summary: elements drawn from x with given probabilities
    ids: {random: 5}
    tensorflow: null
    onnx: null
    unsupported: *fills_an_array

  # --- Ops that take their shape as an input

  - name: randomuniform
    summary: uniform numbers from low up to high
    ids: {custom: -2290656527989193929}
    inputs: [shape, low=None, high=None]
    args:
      bounds: floats = tArgs[0:2] | None -- the lower and the upper bound, unless inputs give them
      to: dtype = iArgs[0] | declared | dArgs[0] | "float32" -- the result's dtype
    ignores: ["iArgs[1]"]
    tensorflow:
      - RandomUniform(shape, *, dtype, seed=0, seed2=0): uniform_noise(shape, to=dtype)
      - RandomUniformInt(shape, low, high, *, Tout, seed=0, seed2=0): randomuniform(shape, low, high, to=Tout)
    onnx: null
    lower: |
      assert low is None or high is not None, "it has a lower bound but no upper one"
      assert is_float(to) or bounds or low is not None, "it has no bounds for its integers"
      first, last = [low, high] if low is not None else bounds or [0, 1]
      first, last = like(first, tensor(0, to)), like(last, tensor(0, to))
      noise = uniform_noise(shape, to=to if is_float(to) else "float64")
      like(noise * (like(last, noise) - like(first, noise)), first) + first
    examples: ["op([2, 3], bounds=[1, 3])", 'op([2, 3], bounds=[-2, 3], to="int32")']

  - name: random_normal
    aliases: [randomnormal]
    summary: normal numbers
    ids: {custom: 5575722858598020378}
    inputs: [shape]
    args:
      mean: float = tArgs[0] | 0 -- the mean of the normal distribution
      deviation: float = tArgs[1] | 1 -- the standard deviation of the normal distribution
      to: dtype = declared | dArgs[0] | "float32" -- the result's dtype
    tensorflow:
      - RandomStandardNormal(shape, *, dtype, seed=0, seed2=0): normal_noise(shape, to=dtype)
    onnx: null
    lower: normal_noise(shape, to=to) * deviation + mean
    gradient: zero
    examples: ["op([2, 3], mean=1, deviation=2)", 'op(given([2, 3]), to="float64")']

  - name: random_bernoulli
    summary: 1 with probability p, and otherwise 0
    ids: {custom: -7401043302364627298}
    inputs: [shape]
    args:
      p: float = tArgs[0] | 0.5 -- the probability of a 1
      to: dtype = declared | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: tensor(uniform_noise(shape) < p, to)
    gradient: zero
    examples: *shaped

  - name: random_exponential
    summary: exponential numbers, whose mean is 1 / rate
    ids: {custom: 4437661197532693754}
    inputs: [shape]
    args:
      rate: float = tArgs[0] | 1 -- the rate, often called lambda
      to: dtype = declared | "float32" -- the result's dtype
    # A copy of the shape, and a dtype that loses to the declared one.
    ignores: ["iArgs[0:]", "dArgs[0]"]
    tensorflow: null
    onnx: null
    lower: tensor(log(1 - uniform_noise(shape, to=to if to == "float64" else "float32")) / -rate, to)
    gradient: zero
    examples: *shaped

  - name: random_gamma
    summary: gamma numbers; the axes of alpha and the rate follow those of the shape
    ids: {custom: -5475194618299514282}
    inputs: [shape, alpha, rate=None]
    ignores: &seeds_and_dtype ["iArgs[0:]", "dArgs[0]"]
    tensorflow:
      - RandomGamma(shape, alpha, *, S=None, seed=0, seed2=0): random_gamma(shape, alpha)
    onnx: null
    lower: |
      # Marsaglia and Tsang's method, for alpha + 1 and scaled back, since it needs an alpha of at least 1.
      wide = tensor(alpha if rate is None else broadcast_like(alpha, rate), widest_float())
      sizes, tries = [*entries(shape), *dims(wide)], 8
      normal = normal_noise([tries, *sizes], to=dtype(wide))
      uniform = 1 - uniform_noise([tries + 1, *sizes], to=dtype(wide))
      d = wide + 2 / 3
      cube = (1 + normal / sqrt(9 * d)) ** 3
      # The logarithm of a negative cube is NaN, which rejects it.
      accepted = log(narrow(uniform, 1)) < normal * normal / 2 + d * (1 - cube + log(cube))
      drawn = d * first_accepted(cube, accepted) * take(uniform, 0) ** (1 / wide)
      like(drawn if rate is None else drawn / rate, alpha)
    gradient: none
    examples: ["op([4], floats(2, low=0.2), floats(3, 1, low=0.2))"]

  - name: random_poisson
    summary: Poisson numbers; the axes of the rate follow those of the shape
    ids: {custom: -6889526951605226652}
    inputs: [shape, rate]
    args:
      to: dtype = declared | dArgs[0] | None -- the result's dtype
    ignores: *seeds_and_dtype
    tensorflow:
      - RandomPoisson(shape, rate, *, dtype, S=None, seed=0, seed2=0): random_poisson(shape, rate, to=dtype)
      - RandomPoissonV2(shape, rate, *, dtype="int64", R=None, S=None, seed=0, seed2=0): random_poisson(shape, rate, to=dtype)
    onnx: null
    lower: {python: sampling.poisson}
    gradient: zero
    examples: ["op([4], given([0.5, 30.0]))"]

  # --- Ops that pick from their input

  - name: random_multinomial
    summary: so many classes for each row or column of a matrix of logits
    ids: {custom: 1610987188788132625}
    inputs: [logits, count]
    args:
      batch_axis: int = iArgs[0] | -1 -- the axis of the logits along which the distributions lie, one for each entry
      to: dtype = iArgs[1] | dArgs[0] | "int64" -- the result's dtype
    tensorflow:
      - Multinomial(logits, count, *, output_dtype="int64", seed=0, seed2=0):
          random_multinomial(logits, count, batch_axis=0, to=output_dtype)
    onnx: null
    lower: {python: sampling.multinomial}
    gradient: zero
    notes:
      - By default ND4J takes each column for a distribution. TensorFlow and ONNX take each row.
    examples: ["op(floats(2, 3), 4, batch_axis=0)"]

  - name: random_shuffle
    summary: x with its first axis in a random order
    ids: {custom: -8421747170294783507}
    inputs: [x]
    ignores: &seeds ["iArgs[0:]"]
    tensorflow:
      - RandomShuffle(x, *, seed=0, seed2=0): random_shuffle(x)
    onnx: null
    lower: x if ndim(x) == 0 else take(x, TopK(uniform_noise([dim(x, 0)], to="float64"), [dim(x, 0)], outputs=2)[1])
    # A sum, because differences need a result that repeats.
    examples: ["sum_over(op(floats(4, 2)), axes=[0])"]

  - name: random_crop
    summary: a box of this shape from a random place in x
    ids: {custom: 7819289941459827283}
    inputs: [x, shape]
    ignores: *seeds
    tensorflow: [RandomCrop: {unsupported: TensorFlow no longer runs this op itself}]
    onnx: null
    lower: {python: sampling.crop}
    notes:
      - ND4J moves the box along the last axis only, and above rank 2 takes the wrong rows. Here it is a true box, anywhere.
    examples: ["op(floats(2, 3), [2, 3])"]

  - name: probablistic_merge
    summary: each element from y with probability p, and otherwise from x
    ids: {random: 3}
    inputs: [x, y]
    args:
      p: float = tArgs[0] -- the probability of taking y
    tensorflow: null
    onnx: null
    lower: where(uniform_noise(dims(x)) < p, y, x)
    examples: ["op(floats(2, 3), floats(2, 3), p=1)"]

  # --- Dropout, which SameDiff applies at inference too

  - name: dropped
    summary: each element of x with probability p and otherwise a filler, or the mean of that, as --dropout says
    internal: true
    inputs: [x]
    args:
      p: float
      filler: float = 0
      rescaled: bool = False
    lower: {python: sampling.dropped}
    examples: &kept ["op(floats(2, 3), p=0.8)"]

  - name: dropout
    summary: each element of x with probability p, and otherwise 0
    ids: {random: 1, custom: 371163653202117091}
    inputs: [x]
    args:
      p: float = tArgs[0] -- the probability that an element is kept
      saved_as: str = family | "random" -- the op family that the node was saved under; the custom op also divides by p
    ignores: ["iArgs[0]"]
    tensorflow: null
    onnx: null
    lower: dropped(x, p=p, rescaled=saved_as == "custom")
    notes:
      - It is random at inference too, so it is refused unless --dropout is keep or mean. The mean is p * x.
      - Unlike in ONNX's Dropout, p is the share that is kept, and only the native custom op divides by it.
    examples: *kept

  - name: dropout_inverted
    summary: each element of x / p with probability p, and otherwise 0
    ids: {random: 2}
    inputs: [x]
    args:
      p: float = tArgs[0] -- the probability that an element is kept
    tensorflow: null
    onnx: Dropout
    lower: dropped(x, p=p, rescaled=True)
    notes:
      - It is random at inference too, so it is refused unless --dropout is keep or mean. The mean is x.
      - Unlike in ONNX's Dropout, p is the share that is kept.
    examples: *kept

  - name: alpha_dropout
    summary: scale * (each element of x with probability p, and otherwise a filler) + shift
    ids: {random: 12}
    inputs: [x]
    args:
      p: float = tArgs[0] -- the probability that an element is kept
      scale: float = tArgs[1] -- the factor after the dropout
      shift: float = tArgs[2] -- what is added last
      filler: float = tArgs[3] -- what stands in for a dropped element
    tensorflow: null
    onnx: null
    lower: dropped(x, p=p, filler=filler) * scale + shift
    notes:
      - It is random at inference too, so it is refused unless --dropout is keep or mean.
    examples: ["op(floats(2, 3), p=0.8, scale=0.9, shift=0.3, filler=-1.76)"]

# The legacy broadcast ops, which lay y along stated axes of x.
version: 1
ops:
  - name: broadcastadd
    summary: x + y, with y laid along axes of x
    ids: {broadcast: 0}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: &no_axes a SameDiff file does not keep its axes, and ND4J cannot run it in a graph

  - name: broadcastsub
    summary: x - y, with y laid along axes of x
    ids: {broadcast: 1}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcastrsub
    summary: y - x, with y laid along axes of x
    ids: {broadcast: 5}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcastmul
    summary: x * y, with y laid along axes of x
    ids: {broadcast: 2}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcastdiv
    summary: x / y, with y laid along axes of x
    ids: {broadcast: 3}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcastrdiv
    summary: y / x, with y laid along axes of x
    ids: {broadcast: 4}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcastcopy
    summary: y in the shape of x, with y laid along axes of x
    ids: {broadcast: 6}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_max
    summary: the larger of x and y, with y laid along axes of x
    ids: {broadcast: 14}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_min
    summary: the smaller of x and y, with y laid along axes of x
    ids: {broadcast: 13}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_amax
    summary: whichever of x and y is larger in magnitude, with y laid along axes of x
    ids: {broadcast: 16}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_amin
    summary: whichever of x and y is smaller in magnitude, with y laid along axes of x
    ids: {broadcast: 15}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_equalto
    summary: x == y, with y laid along axes of x
    ids: {broadcast: 0}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_notequal
    summary: x != y, with y laid along axes of x
    ids: {broadcast: 6}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_lessthan
    summary: x < y, with y laid along axes of x
    ids: {broadcast: 2}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_lessthanorequal
    summary: x <= y, with y laid along axes of x
    ids: {broadcast: 11}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_greaterthan
    summary: x > y, with y laid along axes of x
    ids: {broadcast: 1}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

  - name: broadcast_greaterthanorequal
    summary: x >= y, with y laid along axes of x
    ids: {broadcast: 4}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: *no_axes

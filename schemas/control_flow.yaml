version: 1
ops:
  # --- Nested forms. Readers turn the flat ops below into these.

  - name: if
    internal: true
    summary: the results of one of two bodies
    inputs: [predicate, xs...]
    args:
      if_true: any -- the body that runs if the predicate holds
      if_false: any -- the body that runs otherwise
    tensorflow:
      - If(predicate, *xs, then_branch, else_branch): {python: control_flow.conditional}
      - StatelessIf(predicate, *xs, then_branch, else_branch): {python: control_flow.conditional}
      - Case(index, *xs, branches): {python: control_flow.case}
      - StatelessCase(index, *xs, branches): {python: control_flow.case}
      - PartitionedCall(*xs, f): {python: control_flow.call}
      - StatefulPartitionedCall(*xs, f): {python: control_flow.call}
    lower: {python: control_flow.either}
    examples:
      - op(given(True), floats(2, 3), if_true=body("tanh"), if_false=body("neg"))

  - name: case
    internal: true
    summary: the results of the branch that the index names, or else of the last
    inputs: [index, xs...]
    args:
      branches: any
    lower: {python: control_flow.case}
    examples:
      - op(given(1), floats(2, 3), branches=[body("tanh"), body("neg"), body("sin")])

  - name: switch_n
    internal: true
    summary: x for each of the branches that an index chooses among; the reader makes a case of it
    inputs: [x, index]
    args:
      count: int -- the number of branches
    tensorflow:
      - _SwitchN(x, index, *, num_outs): switch_n(x, index, count=num_outs)
    lower: |
      check_count(count, "branches")
      [x] * count
    examples: ["op(floats(2, 3), given(1), count=2)"]

  - name: while
    internal: true
    summary: the variables after a body ran on them while a condition held
    inputs: [xs...]
    args:
      cond: any -- the body that says whether to go on
      body: any -- the body that gives the variables' next values
      unchanged: any -- the positions of the variables that the body leaves as they are
    tensorflow:
      - StatelessWhile(*xs, cond, body, unchanged=[]): {python: control_flow.repeat}
    lower: {python: control_flow.repeat}
    notes: [Only a loop that counts up to a bound has a gradient.]
    examples:
      - op(given(1.5), cond=body("lessthan_scalar", value=100), body=body("square"), unchanged=[])

  # --- Flat forms

  - name: switch
    aliases: [Switch]
    summary: x, on the false side of a condition (output 0) and on its true side (output 1)
    role: carrier
    ids: {logic: 30, custom: 3084857927225959260}
    inputs: [x, predicate]
    tensorflow: [Switch]
    onnx: null
    lower: x, x
    notes: [A merge and the switches before it become one If. Only its results can be outputs.]
    examples: ["op(floats(2, 3), True)"]

  - name: merge
    summary: whichever of its inputs has a value
    role: carrier
    ids: {logic: 60}
    inputs: [xs...]
    tensorflow: [Merge]
    onnx: null
    lower: |
      assert len(xs) == 1, "its inputs are not the two sides of one condition"
      xs[0]
    notes: [It ends a conditional or begins a loop, which become If and Loop. Any other merge is refused.]
    examples: ["op(floats(2, 3))"]

  - name: enter
    aliases: [Enter, expose]
    summary: x, inside a loop
    role: carrier
    ids: {logic: 100}
    inputs: [x]
    args:
      frame: str = props.frameName | "" -- the name of the loop
    tensorflow: [Enter]
    onnx: null
    lower: x
    notes:
      - &loop The ops of a frame become one Loop. Only a loop that counts up to a bound has a gradient.
      - Given a later output of an op with several, M2.1 can pass on the first. Here it is the one that the file names.

  - name: exit
    summary: a loop variable's last value, outside the loop
    role: carrier
    ids: {logic: 90}
    inputs: [x]
    tensorflow: [Exit]
    onnx: null
    lower: x
    notes: [*loop]

  - name: next_iteration
    summary: a loop variable's value in the next turn
    role: carrier
    ids: {logic: 80}
    inputs: [x]
    tensorflow: [NextIteration]
    onnx: null
    lower: x
    notes: [*loop]

  - name: loop_cond
    summary: marks x as a loop's condition
    role: carrier
    ids: {logic: 70}
    inputs: [x]
    tensorflow: [LoopCond]
    onnx: null
    lower: x
    notes: [*loop]

  - name: While
    # Native placeholders for structured control flow, which share its hash of -1.
    aliases: [Conditional, Return, Scope, cond, return, scope]
    summary: TensorFlow's functional loop
    role: carrier
    ids: {logic: null}
    tensorflow:
      - While(*xs, cond, body, unchanged=[]): {python: control_flow.repeat}
    onnx: null
    unsupported: ND4J stores no body with it and cannot run it. Its own loops, and TensorFlow's While, do convert

  - name: invoke
    summary: calls another SameDiff graph by its name
    role: carrier
    ids: {custom: 7328925643159430688}
    tensorflow: null
    onnx: null
    unsupported: a saved file does not hold the graph that it calls

  # --- Ops that hand their input on, or have no result

  - name: identity_n
    summary: its inputs, unchanged
    role: carrier
    ids: {custom: 8511174575221493383}
    inputs: [xs...]
    tensorflow: [IdentityN]
    onnx: null
    lower: xs
    examples: ["op(floats(2, 3), floats(4))"]

  - name: stop_gradient
    aliases: [StopGradient]
    summary: x, with a gradient of zero
    role: carrier
    ids: {custom: -6287142310386517169}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow:
      - StopGradient
      - PreventGradient(x, *, message=""): stop_gradient(x)
    onnx: null
    lower: x
    gradient: zero
    # Differences would see x, so the example asks for no gradient.
    examples: ["op(given([1.5, 2.0]))"]

  - name: check_numerics
    summary: x, after checking that it is finite
    role: carrier
    ids: {custom: -1890936383491323168}
    inputs: [x, message=None]
    tensorflow:
      - CheckNumerics(x, *, message=""): x
      - CheckNumericsV2(x, *, message=""): x
    onnx: null
    lower: x
    notes: ["ONNX cannot raise an error, so the check is left out: NaN and infinity pass through."]
    examples: ["op(floats(2, 3))"]

  - name: Assert
    summary: fails if its first input is false
    role: carrier
    ids: {custom: -5500104399239369755}
    tensorflow:
      - Assert(*xs, summarize=3): {unsupported: it has no result to output}
    onnx: null
    unsupported: it has no result, and ONNX cannot raise an error. A model that contains it converts without the check

  - name: noop
    summary: does nothing
    role: carrier
    ids: {custom: -3572751908518495119}
    tensorflow: [NoOp]
    onnx: NoOp
    unsupported: it has no result. A model that contains it converts without it

  - name: print_variable
    summary: prints a tensor
    role: carrier
    ids: {custom: 2703881831105169118}
    tensorflow:
      - Print(x, *data, message="", first_n=-1, summarize=3): x
    onnx: null
    unsupported: it only prints, and has no result

  - name: print_affinity
    summary: prints which device holds a tensor
    role: carrier
    ids: {custom: 8622778172000562433}
    tensorflow: null
    onnx: null
    unsupported: it only prints, and has no result

  - name: savev2
    summary: writes a TensorFlow checkpoint
    role: carrier
    ids: {custom: null}
    tensorflow: [SaveV2]
    onnx: null
    unsupported: an ONNX model cannot write files

  - name: restorev2
    summary: reads a TensorFlow checkpoint
    role: carrier
    ids: {custom: null}
    tensorflow: [RestoreV2]
    onnx: null
    unsupported: an ONNX model cannot read files. The variables of a SavedModel or a checkpoint are read during conversion

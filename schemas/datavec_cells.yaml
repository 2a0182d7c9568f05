# What Java does with the cells of a table, for DataVec's entries and for recipes/datavec/.
# A column is a vector with an element for each row. An NDArray column is a matrix.
version: 1
ops:
  - name: java_parse_real
    summary: Text.toDouble or Text.toFloat, and whether the text is a number
    internal: true
    inputs: [x]
    args:
      to: dtype
      hexadecimal: bool = True -- whether 0x starts an integer, as it does after 0.9.1
    lower: |
      decimal = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
      binary = r"0[xX]([0-9a-fA-F]+\.?[0-9a-fA-F]*|\.[0-9a-fA-F]+)[pP][-+]?[0-9]+"
      pattern = r"[\x00- ]*[-+]?(NaN|Infinity|(" + decimal + "|" + binary + r")[fFdD]?)[\x00- ]*"
      whole = "0x0*[0-7]?[0-9a-fA-F]{1," + ("7}" if to == "float32" else "15}")
      value, is_number = parse_number(x, pattern=pattern + "|" + whole if hexadecimal else pattern, to=to)
      value, (is_number & ~matches_text(x, pattern="(?s)0x.*[pP].*") if hexadecimal else is_number)
    examples: ['op(given(["1e3", " 2.5d", "0x1f", "n/a"]), to="float32")']

  - name: java_parse_integer
    summary: Integer.parseInt or Long.parseLong, and whether the text is such a number
    internal: true
    inputs: [x]
    args:
      to: dtype
      hexadecimal: bool = False -- whether 0x starts a number, as in Text.toInt after 0.9.1
    # Java also reads the digits of other scripts. Cast cannot, so they are handed to it as text that fails the run.
    lower: |
      decimal = "[-+]?0*[0-9]{1,19}"
      rough, is_number = parse_number(x, pattern=decimal + "|0x0*[0-9a-fA-F]{1,13}" if hexadecimal else decimal, to="float64")
      fits = is_number & (rough >= lowest(to)) & (rough <= highest(to))
      is_foreign = matches_text(x, pattern=r"[-+]?\p{Nd}*[^\P{Nd}0-9]\p{Nd}*")
      exact = Cast(Where(is_foreign, "?", Where(fits, x, "0")), to="int64")
      tensor(where(abs(rough) < 2 ** 53, tensor(where(fits, rough, 0), "int64"), exact), to), fits
    examples: ['op(given(["+12", "0x1f", "1.0", "3000000000"]), to="int32", hexadecimal=True)']

  - name: java_cast
    summary: Java's cast between numbers; a real number saturates, and NaN becomes 0
    internal: true
    inputs: [x]
    args:
      to: dtype
    lower: java_truncate(x, to=to) if is_float(x) and is_integer(to) else as_type(x, to=to)
    examples: ['op(floats(3), to="int32")', 'op(ints(3), to="float32")']

  - name: java_truncate
    summary: java_cast from real numbers to integers
    internal: true
    inputs: [x]
    args:
      to: dtype
    lower: |
      bound = -float(lowest(to))
      inside = as_type(where(abs(x) < bound, x, 0), to=to)
      where(x >= bound, tensor(highest(to), to), where(x <= -bound, tensor(lowest(to), to), inside))
    gradient: zero
    examples: ['op(floats(3), to="int64")']

  - name: java_integer_text
    summary: integers or booleans as Java prints them
    internal: true
    inputs: [x]
    args:
      digits: int = 1 -- the least number of digits
    lower: |
      size = abs(x) if digits > 1 else x
      zeros = [Where(size < 10 ** place, tensor("0"), "") for place in span(1, digits)]
      padded = total([Where(x < 0, tensor("-"), ""), *zeros, Cast(size, to="string")]) if zeros else None
      Where(x, tensor("true"), "false") if dtype(x) == "bool" else padded if zeros else Cast(x, to="string")
    examples: ["op(ints(3))", "op(ints(3), digits=3)", "op(bools(3))"]

  - name: java_arithmetic
    summary: one of DataVec's MathOp on two numbers of one type
    internal: true
    inputs: [x, y]
    args:
      mathOp: str
    lower: |
      known = ["Add", "Subtract", "Multiply", "Divide", "Modulus", "ReverseSubtract", "ReverseDivide", "ScalarMin", "ScalarMax"]
      assert mathOp in known, f"its mathOp is {mathOp}, which is not one of {known}"
      a, b = [y, x] if mathOp[:7] == "Reverse" else [x, y]
      (
        a + b if mathOp == "Add" else a - b if mathOp[-8:] == "Subtract" else a * b if mathOp == "Multiply"
        else minimum(a, b) if mathOp == "ScalarMin" else maximum(a, b) if mathOp == "ScalarMax"
        else java_integer_division(a, b, remainder=mathOp == "Modulus") if is_integer(x)
        else fmod(a, b) if mathOp == "Modulus" else a / b
      )
    examples: ['op(floats(3), floats(3, low=1), mathOp="Modulus")', 'op(ints(3), ints(3), mathOp="ReverseDivide")']

  - name: java_integer_division
    summary: Java's / or % on integers, with any result for a divisor of 0
    internal: true
    inputs: [x, y]
    args:
      remainder: bool
    # The processor traps on a divisor of 0, and on the lowest integer over -1.
    lower: |
      quotient = where(y == -1, 0 - x, divide(x, where((y == 0) | (y == -1), 1, y)))
      x - quotient * y if remainder else quotient
    examples: ["op(ints(3), ints(3, low=-1, high=2), remainder=True)"]

  - name: java_function
    summary: one of DataVec's MathFunction
    internal: true
    inputs: [x]
    args:
      name: str
    lower: |
      known = ["ABS", "ACOS", "ASIN", "ATAN", "CEIL", "COS", "COSH", "EXP", "FLOOR", "LOG", "LOG10", "SIGNUM", "SIN", "SINH", "SQRT", "TAN", "TANH"]
      assert name in known, f"its mathFunction is {name}, which is not one of {known}"
      (
        abs(x) if name == "ABS" else acos(x) if name == "ACOS" else asin(x) if name == "ASIN"
        else atan(x) if name == "ATAN" else ceil(x) if name == "CEIL" else cos(x) if name == "COS"
        else cosh(x) if name == "COSH" else exp(x) if name == "EXP" else floor(x) if name == "FLOOR"
        else log(x) if name == "LOG" else java_log10(x) if name == "LOG10" else sign(x) if name == "SIGNUM"
        else sin(x) if name == "SIN" else sinh(x) if name == "SINH" else sqrt(x) if name == "SQRT"
        else tan(x) if name == "TAN" else tanh(x)
      )
    examples: ['op(floats(3), name="SIN")']

  - name: java_log10
    summary: the logarithm to base 10, which is exact for powers of 10, so that rounding it down counts digits
    internal: true
    inputs: [x]
    lower: |
      rough = log(x) / log(10)
      nearest = rint(rough)
      where(abs(rough - nearest) <= 4e-16 * abs(nearest), nearest, rough)
    gradient:
      x: grad / (x * log(10))
    examples: ["op(floats(3, low=0.5))"]

  - name: java_first_digit
    summary: the first digit of a real number as Java prints it, or 10 for NaN and Infinity
    internal: true
    inputs: [x]
    # A number is printed from d on if it is no less than the number that "de±n" is read as.
    lower: |
      low, high = [-45, 38] if dtype(x) == "float32" else [-323, 308]
      steps = like([[float(f"{d}e{n}") for d in span(1, 10)] for n in span(low, high + 1)], x)
      size = add_axes(abs(x), axes=[1])
      decade = greatest(sum_over(tensor(size >= take(steps, 0, axis=1), "int64"), axes=[1]) - 1, 0)
      digit = sum_over(tensor(size >= take(steps, decade), "int64"), axes=[1])
      where(isfinite(x), where((abs(x) >= 0.001) & (abs(x) < 1), 0, digit), 10)
    gradient: zero
    examples: ["op(floats(3))"]

  - name: java_text_first_digit
    summary: the digit that starts a text, after any minus sign, or 10 for none
    internal: true
    inputs: [x]
    lower: 10 - total([tensor(matches_text(x, pattern=f"(?s)-?{d}.*"), "int64") * (10 - d) for d in span(10)])
    examples: ['op(given(["-12", "x"]))']

  - name: java_compare
    summary: one of DataVec's ConditionOp on numbers
    internal: true
    inputs: [x]
    args:
      op: str
      value: number = None
      set: any = None
    lower: |
      known = ["LessThan", "LessOrEqual", "GreaterThan", "GreaterOrEqual", "Equal", "NotEqual", "InSet", "NotInSet"]
      assert op in known, f"its op is {op}, which is not one of {known}"
      assert (set if op[-3:] == "Set" else value) is not None, f"its op {op} has nothing to compare with"
      (
        x < value if op == "LessThan" else x <= value if op == "LessOrEqual"
        else x > value if op == "GreaterThan" else x >= value if op == "GreaterOrEqual"
        else x == value if op == "Equal" else x != value if op == "NotEqual"
        else java_in_set(x, set=set) if op == "InSet" else ~java_in_set(x, set=set)
      )
    examples: ['op(floats(3), op="LessThan", value=0.5)', 'op(ints(3), op="NotInSet", set=[1, 2])']

  - name: java_in_set
    summary: Set.contains on boxed numbers, to which NaN equals NaN and -0.0 differs from 0.0
    internal: true
    inputs: [x]
    args:
      set: any
    lower: |
      a, b = add_axes(x, axes=[1]), tensor(set, dtype(x))
      equal = ((a == b) & (1 / a == 1 / b)) | (isnan(a) & isnan(b)) if is_float(x) else a == b
      any_in_row(equal) if set else full(dims(x), value=0, to="bool")
    gradient: zero
    examples: ["op(floats(3), set=[1.5, 0.0])"]

  - name: java_compare_text
    summary: one of DataVec's ConditionOp on text
    internal: true
    inputs: [x]
    args:
      op: str
      value: str = None
      set: any = None
    lower: |
      assert op in ["Equal", "NotEqual", "InSet", "NotInSet"], f"its op {op} does not apply to text"
      assert (set if op[-3:] == "Set" else value) is not None, f"its op {op} has nothing to compare with"
      index = look_up(x, keys=set if op[-3:] == "Set" else [value])
      index < 0 if op[:3] == "Not" else index >= 0
    examples: ['op(given(["a", "b"]), op="NotEqual", value="a")']

  - name: java_within_limits
    summary: whether the limits of a column allow each number; they always allow NaN
    internal: true
    inputs: [x, low=None, high=None]
    args:
      infinite: bool = False -- whether infinity is allowed, whatever the limits
    lower: |
      below = full(dims(x), value=0, to="bool") if low is None else x < low
      outside = below if high is None else below | (x > high)
      ~outside | isinf(x) if infinite else ~outside
    gradient: zero
    examples: ["op(floats(3), 0, 1, infinite=True)", "op(ints(3), None, 2)"]

  - name: java_replace_characters
    summary: String.replaceAll for a pattern of one character class, and the rows that are too long for it
    internal: true
    inputs: [x]
    args:
      characters: str -- those of the class, or of its complement
      negated: bool
      runs: bool -- whether a run of them is one match
      anchor: str = "" -- ^, $ or nothing
      new: str
    # A piece of a negated class is a whole run. Patterns read its length bit by bit, up to 255.
    lower: |
      pieces = cut_text(x, characters=characters)
      filled, listed = pieces != "", look_up(pieces, keys=[each for each in characters]) >= 0
      member = filled & ~listed if negated else listed
      others = tensor(filled & ~member if runs else filled, "int32")
      free = running_sum(others, axis=1, exclusive=True, reverse=anchor == "$") == 0
      matched = member & free if anchor else member
      follows = pad_with(tensor(matched, "int32"), [0, 1], [0, -1]) > 0
      counts = negated and not runs and new != ""
      bits = [2 ** bit for bit in span(8 if counts else 0)]
      patterns = ["(?s)(.{" + f"{2 * n}" + "})*.{" + f"{n},{2 * n - 1}" + "}" for n in bits]
      repeated = [Where(matches_text(pieces, pattern=each), tensor(new * n), "") for n, each in zip(bits, patterns)]
      written = total(repeated) if counts else Where(follows, "", tensor(new)) if runs else tensor(new)
      too_long = matched & matches_text(pieces, pattern="(?s).{256,}") if counts else None
      join_text(Where(matched, written, pieces)), any_in_row(too_long) if counts else full(dims(x), value=0, to="bool")
    examples:
      - op(given([" a b", ""]), characters=" ", negated=False, runs=True, anchor="^", new="_")
      - op(given(["a--b", ""]), characters="ab", negated=True, runs=False, new="_")

  - name: java_count_tokens
    summary: how often String.split gives each word, and whether it gives any other
    internal: true
    inputs: [x]
    args:
      delimiter: str
      words: any
    # Java drops the empty pieces at the end.
    lower: |
      pieces = split_text(x, at=delimiter)[0]
      counted = running_sum(tensor(pieces != "", "int32"), axis=1, reverse=True) > 0
      index = look_up(pieces, keys=words)
      zeros = full([dim(x, 0), len(words)], to="float32")
      put_along(zeros, greatest(index, 0), tensor(counted & (index >= 0), "float32"), axis=1), any_in_row(counted & (index < 0))
    examples: ['op(given(["a,b,a", ""]), delimiter=",", words=["a", "b"])']

  - name: text_digits
    summary: for each piece of a text, its digit or -1, and the number of the run of digits that it is in
    internal: true
    inputs: [x]
    lower: |
      digits = look_up(cut_text(x, characters="0123456789"), keys=[f"{d}" for d in span(10)])
      flags = tensor(digits >= 0, "int32")
      starts = tensor(flags > pad_with(flags, [0, 1], [0, -1]), "int32")
      digits, where(digits >= 0, running_sum(starts, axis=1), 0)
    examples: ['op(given(["2020-01-31", ""]))']

  - name: number_in_run
    summary: the number that some digits of one run form, and how many they are
    internal: true
    inputs: [digits, runs]
    args:
      run: int -- counted from 1
      skip: int -- the digits before them
      most: int -- up to 9
    lower: |
      place = running_sum(tensor(runs == run, "int32"), axis=1)
      taken = tensor((runs == run) & (place > skip) & (place <= skip + most), "int32")
      weights = take(tensor([10 ** n for n in span(most + 1)], "int32"), running_sum(taken, axis=1, exclusive=True, reverse=True))
      [tensor(sum_over(each, axes=[1]), "int64") for each in [taken * weights * tensor(digits, "int32"), taken]]
    examples: ['op(*text_digits(given(["20200131"])), run=1, skip=4, most=2)']

  - name: any_in_row
    summary: whether each row of a matrix of booleans has a true one
    internal: true
    inputs: [x]
    lower: sum_over(tensor(x, "int32"), axes=[1]) > 0
    examples: ["op(bools(2, 3))"]

  - name: row_numbers
    summary: 0, 1, ... for the rows of a column
    internal: true
    inputs: [x]
    lower: iota(dim(x, 0))
    gradient: zero

  - name: checked_rows
    summary: the row numbers; but the run fails if a row is bad, with an index of 1000000000 plus that row's number
    internal: true
    inputs: [rows, bad]
    lower: assume(Gather(rows, rows + tensor(bad, "int64") * 1000000000), dims(rows))
    examples: ["op(given([0, 1]), given([False, False]))"]

  - name: drop_fraction
    summary: each text without its first point and the digits after that, if it has no other point
    internal: true
    inputs: [x]
    lower: |
      pieces = join(split_text(x, at=".")[0], add_axes(x, axes=[1]), axis=1)
      rest = java_replace_characters(take(pieces, 1, axis=1), characters="0123456789", negated=False, runs=True, anchor="^", new="")[0]
      Where(matches_text(x, pattern=r"[^.]*\.[0-9][^.]*"), take(pieces, 0, axis=1) + rest, x)
    examples: ['op(given(["10:00:00.25Z", ""]))']

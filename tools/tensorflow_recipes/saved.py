"""SavedModels and checkpoints: how variables are stored, what fills a table, and signatures that write."""

import numpy as np
import tensorflow as tf
from tensorflow_recording.saved import module, session, v1

RANDOM = np.random.default_rng(0)


def floats(*shape):
    return RANDOM.uniform(-1, 1, shape).astype(np.float32)


ROWS = {"x": floats(2, 3)}, {"x": floats(4, 3) - 1}
WORDS = {"x": np.array(["b", "é", "zebra", "", "c d"])}, {"x": np.array(["a", "\ufeffa"])}
NUMBERS = {"x": np.array([[7, -1], [0, 3]])}, {"x": np.array([[1, 2, -2]])}


def holding(call, **parts):
    model = tf.Module()
    for name, part in (parts | {"call": call}).items():
        setattr(model, name, part)
    return model


@module(*ROWS)
def variables(_):
    """Two of one name, one that nothing needs, and several dtypes."""
    first, second = tf.Variable(floats(3, 3), name="w"), tf.Variable(floats(3, 3), name="w")
    shift = tf.Variable(floats(3), name="shift", trainable=False)
    labels, rows = tf.Variable(["a", "é", ""], name="labels"), tf.Variable([2, 0], name="rows")

    def call(x):
        picked = tf.gather(second, rows)
        return {"y_10": x @ first @ second + shift, "y_2": picked, "label": tf.gather(labels, tf.argmax(x, 1))}

    return holding(call, parts=[second, first, shift, labels, rows], unused=tf.Variable(floats(5), name="unused"))


@module({"x": floats(2, 70)}, slice_bytes=300)
def shards(_):
    w = tf.Variable(floats(70, 3), name="w")
    return holding(lambda x: {"y": x @ w}, w=w)


@module(*ROWS)
def variables_in_bodies(_):
    """One function is called with two variables, inside a loop and a branch."""
    a, b = tf.Variable(floats(3, 3), name="a"), tf.Variable(floats(3, 3), name="b")
    layer = tf.function(lambda x, w: tf.tanh(x @ w))

    def step(at, x):
        return at + 1, tf.cond(tf.reduce_sum(x) > 0, lambda: layer(x, a), lambda: layer(x, b))

    def call(x):
        return {"y": tf.while_loop(lambda at, _: at < tf.shape(x)[0], step, (0, layer(x, b)))[1]}

    return holding(call, a=a, b=b)


@module(*ROWS, *ROWS, state=True)
def state(_):
    total, count = tf.Variable(floats(3), name="total"), tf.Variable(5, name="count")
    rows, scale = tf.Variable(tf.zeros([4, 3]), name="rows"), tf.Variable(floats(3), name="scale")

    def call(x):
        before = total * scale
        total.assign_add(tf.reduce_sum(x, 0))
        total.assign(total * 0.5)
        count.assign_sub(1)
        rows.scatter_add(tf.IndexedSlices(x[:2], tf.stack([count % 4, 0])))
        rows.scatter_nd_update([[3, 1]], [total[0]])
        return {"after": total + tf.reduce_sum(rows, 0), "before": before}

    return holding(call, written=[total, count, rows], scale=scale)


@module(*ROWS, *ROWS, state=True)
def state_in_bodies(_):
    total, count = tf.Variable(floats(3), name="total"), tf.Variable(0, name="count")

    def call(x):
        for row in x:
            if row[0] > -0.8:
                total.assign_add(row)
            else:
                count.assign_add(1)
        return {"y": x + total}

    return holding(call, written=[total, count])


@module(*WORDS)
def static_tables(assets):
    lookup, index = tf.lookup, tf.lookup.TextFileIndex
    (assets / "words.txt").write_bytes("\ufeffa\r\nb\r\nc d\r\né\r\nzebra".encode())
    (assets / "columns.txt").write_bytes(b"1.5;a;x\n-2e1;b;y\n")
    words, columns = str(assets / "words.txt"), str(assets / "columns.txt")
    numbered = lookup.TextFileInitializer(
        words, tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER, vocab_size=4, value_index_offset=2
    )
    tables = [
        lookup.StaticHashTable(numbered, -1),
        lookup.StaticHashTable(lookup.TextFileInitializer(columns, tf.string, 1, tf.float32, 0, delimiter=";"), 0.5),
        lookup.StaticHashTable(lookup.KeyValueTensorInitializer(["b", ""], tf.constant([3, 4], tf.int32)), 9),
        lookup.StaticHashTable(lookup.TextFileInitializer(words, tf.int64, index.LINE_NUMBER, tf.string, -2), "?"),
    ]

    def call(x):
        ids = tables[0][x]
        mapped = tf.map_fn(lambda word: tables[2][word], x, fn_output_signature=tf.int32)
        return {"a": ids, "b": tables[1][x], "c": mapped, "d": tables[3][ids], "size": tables[0].size()}

    return holding(call, tables=tables)


@module(*NUMBERS)
def mutable_tables(_):
    kinds = tf.lookup.experimental
    rows = kinds.MutableHashTable(tf.int64, tf.float32, [0.5, -0.5])
    dense = kinds.DenseHashTable(tf.int64, tf.int64, 100, empty_key=-8, deleted_key=-9, initial_num_buckets=8)
    plain, empty = kinds.MutableHashTable(tf.int64, tf.float32, 0), kinds.MutableHashTable(tf.int64, tf.int64, 6)
    keys = tf.constant([7, 3, 2, 1], tf.int64)
    rows.insert(keys, floats(4, 2))
    plain.insert(keys, floats(4))
    dense.insert(keys, keys * 2)
    dense.remove(keys[1:2])

    def call(x):
        own = plain.lookup(x, dynamic_default_values=tf.cast(x, tf.float32))
        return {"dense": dense[x[0]], "empty": empty[x], "own": own, "rows": rows[x], "size": dense.size()}

    return holding(call, tables=[rows, dense, plain, empty])


def placeholder():
    return v1.placeholder(tf.float32, [None, 3], "x")


def variable(name, *shape, **settings):
    return v1.get_variable(name, shape, use_resource=False, **settings)


@session(*ROWS, form="checkpoint")
def swapped_keys(_):
    """Each variable is saved under the other's name, and the graph has a training step."""
    a, b = variable("a", 3, 3), variable("b", 3, 3)
    y = tf.identity(tf.tanh(placeholder() @ a) @ b, "y")
    v1.train.MomentumOptimizer(0.1, 0.9).minimize(tf.reduce_sum(tf.square(y - v1.placeholder(tf.float32, name="t"))))
    return v1.train.Saver({"a": b, "b": a}, save_relative_paths=True)


@session(*ROWS, form="module")
def without_saver(_):
    parted = variable("parted", 3, 5, partitioner=v1.fixed_size_partitioner(2, axis=1))
    tf.identity(placeholder() @ tf.convert_to_tensor(parted) + variable("bias", 5), "y")


@session(*ROWS)
def write_in_branch(_):
    """As batch norm updates its statistics, only in training."""
    x, mean = placeholder(), variable("mean", 3)

    def training():
        with tf.control_dependencies([v1.assign(mean, tf.reduce_mean(x, 0))]):
            return x * 2

    tf.identity(v1.cond(v1.placeholder_with_default(False, [], "training"), training, lambda: x - mean), "y")


@session(*ROWS, state=("memory",))
def streaming(_):
    memory = variable("memory", 3)
    result = placeholder() + memory
    with tf.control_dependencies([v1.assign(memory, tf.reduce_max(result, 0))]):
        tf.identity(result, "y")


@session(*WORDS)
def asset_of_version_1(assets):
    (assets / "names.txt").write_text("a\nb\nzebra\n")
    table = tf.lookup.StaticHashTable(
        tf.lookup.TextFileInitializer(str(assets / "names.txt"), tf.string, -2, tf.int64, -1), -1
    )
    tf.identity(table[v1.placeholder(tf.string, [None], "x")], "y")


@session(*WORDS, form="pb")
def table_in_graphdef(_):
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], tf.range(2, dtype=tf.int64)), -1)
    tf.identity(table[v1.placeholder(tf.string, [None], "x")], "y")

"""Writes small GraphDefs in TensorFlow's text form."""


def node(name, op, *inputs, **attributes):
    listed = "".join(f' input: "{each}"' for each in inputs)
    listed += "".join(f' attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items())
    return f'node {{\n name: "{name}" op: "{op}"{listed}\n}}\n'


def placeholder(name="x", dtype="DT_FLOAT", shape="dim { size: 2 }"):
    return node(name, "Placeholder", dtype=f"type: {dtype}", shape=f"shape {{ {shape} }}")


def const(name, sizes, values, dtype="DT_FLOAT"):
    shape = " ".join(f"dim {{ size: {size} }}" for size in sizes)
    return node(name, "Const", value=f"tensor {{ dtype: {dtype} tensor_shape {{ {shape} }} {values} }}")


def function(name, nodes, returned):
    signature = f'signature {{ name: "{name}" input_arg {{ name: "a" }} output_arg {{ name: "b" }} }}'
    body = nodes.replace("node {", "node_def {")
    return f'function {{ {signature} {body} ret {{ key: "b" value: "{returned}" }} }}\n'


def doubling_functions(count):
    def twice(callee):
        return node("p", callee, "a") + node("q", callee, "p:b:0")

    return "".join(function(f"f{at}", twice(f"f{at - 1}" if at else "Neg"), "q:b:0") for at in range(count))

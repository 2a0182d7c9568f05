# A list exists only during conversion: see lowering/lists.py. What ND4J stores with these ops repeats a dtype or an index.
version: 1
ops:
  - name: create_list
    aliases: [tensorarrayv3, tensorarraycreatev3, TensorArrayV3, TensorArrayCreateV3]
    summary: an empty tensor list
    role: carrier
    ids: {custom: -2105275876745255331}
    inputs: [size=None, shape=None]
    ignores: ["iArgs[0]", dArgs, "bArgs[0]"]
    tensorflow:
      - TensorArray(size, *, dtype, element_shape=None, dynamic_size=False, clear_after_read=True, tensor_array_name=""): {python: lists.create}
      - TensorArrayV2(size, *, dtype, element_shape=None, dynamic_size=False, clear_after_read=True, tensor_array_name=""): {python: lists.create}
      - TensorArrayV3(size, *, dtype, element_shape=None, dynamic_size=False, clear_after_read=True, identical_element_shapes=False, tensor_array_name=""): {python: lists.create}
      - TensorListReserve(element_shape, size, *, element_dtype): {python: lists.reserve}
      - EmptyTensorList(element_shape, limit, *, element_dtype): {python: lists.reserve}
    onnx: null
    lower: {python: lists.nd4j_create}
    notes: ["A list cannot be an input or an output of the converted model."]
    examples: ["read_list(tensorarraywritev3(op()[0], 0, floats(2, 3)), 0)"]

  - name: tensorarraywritev3
    aliases: [write_list, TensorArrayWriteV3]
    summary: the list with one element set
    role: carrier
    ids: {custom: -7051610318674182131}
    inputs: [handle, index, value, flow=None]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorArrayWrite(handle, index, value, flow): {python: lists.write}
      - TensorArrayWriteV2(handle, index, value, flow): {python: lists.write}
      - TensorArrayWriteV3(handle, index, value, flow): {python: lists.write}
      - TensorListSetItem(handle, index, value, *, element_dtype=None, resize_if_index_out_of_bounds=False): {python: lists.write}
      - TensorListPushBack(handle, value, *, element_dtype=None): {python: lists.push}
    onnx: null
    lower: {python: lists.write}
    examples: ["stack_list(op(list_of(floats(3, 2)), given(1), floats(2)))[0]"]

  - name: read_list
    aliases: [tensorarrayreadv3, TensorArrayReadV3]
    summary: one element of a list
    role: carrier
    ids: {custom: -3429253523826058311}
    inputs: [handle, index, flow=None]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorArrayRead(handle, index, flow, *, dtype=None): {python: lists.read}
      - TensorArrayReadV2(handle, index, flow, *, dtype=None): {python: lists.read}
      - TensorArrayReadV3(handle, index, flow, *, dtype=None): {python: lists.read}
      - TensorListGetItem(handle, index, element_shape, *, element_dtype=None): {python: lists.read}
    onnx: null
    lower: {python: lists.nd4j_read}
    examples: ["op(list_of(floats(3, 2)), 1)"]

  - name: size_list
    aliases: [tensorarraysizev3, TensorArraySizeV3]
    summary: the number of a list's elements
    role: carrier
    ids: {custom: 1819957482575626914}
    inputs: [handle, flow=None]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorArraySize(handle, flow): {python: lists.size}
      - TensorArraySizeV2(handle, flow): {python: lists.size}
      - TensorArraySizeV3(handle, flow): {python: lists.size}
      - TensorListLength(handle): {python: lists.size}
    onnx: null
    lower: {python: lists.size}
    examples: ["op(list_of(floats(3, 2)))"]

  - name: gather_list
    aliases: [tensorarraygatherv3, TensorArrayGatherV3]
    summary: the stack of a list's elements at these indices; of all, for -1
    role: carrier
    ids: {custom: 6917154901817303038}
    inputs: [handle, indices, flow=None]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorArrayGather(handle, indices, flow, *, dtype=None, element_shape=None): {python: lists.gather}
      - TensorArrayGatherV2(handle, indices, flow, *, dtype=None, element_shape=None): {python: lists.gather}
      - TensorArrayGatherV3(handle, indices, flow, *, dtype=None, element_shape=None): {python: lists.gather}
      - TensorListGather(handle, indices, element_shape, *, element_dtype=None): {python: lists.gather}
      - TensorArrayPack(handle, flow, *, dtype=None, element_shape=None): {python: lists.stack}
      - TensorListStack(handle, element_shape, *, element_dtype=None, num_elements=-1): {python: lists.stack}
    onnx: null
    lower: {python: lists.nd4j_gather}
    notes: ["Given one index, ND4J stacks the whole list. That is refused unless the list has one element."]
    examples:
      - op(list_of(floats(3, 2)), tensor([1, 0]))
      - op(tensorarraywritev3(tensorarraywritev3(create_list()[0], 0, floats(2)), 1, floats(2)), tensor([1, 0]))

  - name: scatter_list
    aliases: [tensorarrayscatterv3, TensorArrayScatterV3]
    summary: the list with a tensor's slices as its elements
    role: carrier
    ids: {custom: 3361046396197616273}
    inputs: [handle, indices, value, flow=None]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorArrayScatter(handle, indices, value, flow): {python: lists.scatter}
      - TensorArrayScatterV2(handle, indices, value, flow): {python: lists.scatter}
      - TensorArrayScatterV3(handle, indices, value, flow): {python: lists.scatter}
      - TensorArrayUnpack(handle, value, flow): {python: lists.unpack}
      - TensorListScatterIntoExistingList(handle, value, indices, *, element_dtype=None): {python: lists.scatter}
      - TensorListScatter(value, indices, element_shape, *, element_dtype=None): {python: lists.scatter_new}
      - TensorListScatterV2(value, indices, element_shape, size, *, element_dtype=None): {python: lists.scatter_new}
    onnx: null
    lower: {python: lists.nd4j_scatter}
    notes: ["ND4J takes slice i for element i whatever the order of the indices, so only -1 and 0, 1, 2 ... convert."]
    examples: ["read_list(op(create_list()[0], tensor([-1]), floats(3, 2)), 1)"]

  - name: stack_list
    aliases: [tensorarrayconcatv3, TensorArrayConcatV3]
    summary: a list's elements joined along their first axis
    role: carrier
    ids: {custom: 1666780643326748199}
    inputs: [handle, flow=None]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorArrayConcat(handle, flow, *, dtype=None, element_shape_except0=None): {python: lists.concat}
      - TensorArrayConcatV2(handle, flow, *, dtype=None, element_shape_except0=None): {python: lists.concat}
      - TensorArrayConcatV3(handle, flow, *, dtype=None, element_shape_except0=None): {python: lists.concat}
      - TensorListConcat(handle, *, element_dtype=None, element_shape=None): {python: lists.concat}
      - TensorListConcatV2(handle, element_shape, leading_dims, *, element_dtype=None): {python: lists.concat}
    onnx: null
    lower: {python: lists.nd4j_concat}
    notes: ["Despite its name it concatenates. gather_list stacks."]
    examples: ["op(list_of(floats(3, 2)))[0]"]

  - name: split_list
    aliases: [tensorarraysplitv3, TensorArraySplitV3]
    summary: the list with a tensor's pieces of these lengths as its elements
    role: carrier
    ids: {custom: 793586375258997979}
    inputs: [handle, value, lengths, flow=None]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorArraySplit(handle, value, lengths, flow): {python: lists.split}
      - TensorArraySplitV2(handle, value, lengths, flow): {python: lists.split}
      - TensorArraySplitV3(handle, value, lengths, flow): {python: lists.split}
      - TensorListSplit(value, element_shape, lengths, *, element_dtype=None): {python: lists.split}
    onnx: null
    lower: {python: lists.split}
    examples: ["read_list(op(create_list()[0], floats(3, 2), tensor([1, 2])), 1)"]

  - name: delete_list
    summary: the list without one element
    role: carrier
    ids: {custom: 5223047587839511578}
    inputs: [handle, index]
    ignores: ["iArgs[0]", dArgs]
    tensorflow:
      - TensorListPopBack(handle, element_shape, *, element_dtype=None): {python: lists.pop}
      - TensorListResize(handle, size): {python: lists.resize}
    onnx: null
    unsupported: ND4J cannot load a graph that contains it, so it has no values to follow

  - name: list_of
    internal: true
    summary: the list of a tensor's slices
    inputs: [value]
    tensorflow:
      - TensorListFromTensor(value, element_shape, *, element_dtype=None): {python: lists.unstack}
    lower: {python: lists.unstack}
    examples: ["read_list(op(floats(3, 2)), 1)"]

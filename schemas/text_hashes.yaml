# TensorFlow's three hashes of strings. All arithmetic is on uint64, and wraps round.
version: 1
ops:
  - name: text_words
    summary: for each string the little-endian uint64 that starts at each of its bytes, and the number of bytes
    internal: true
    inputs: [x]
    # Every row has at least 64 of them.
    lower: |
      codes, lengths = text_bytes(x)
      ones = tensor(pad_with(codes, [0, 0], [0, 71]), "uint64")
      twos = narrow(ones, 0, -1, axis=1) + narrow(ones, 1, axis=1) * 2 ** 8
      fours = narrow(twos, 0, -2, axis=1) + narrow(twos, 2, axis=1) * 2 ** 16
      narrow(fours, 0, -4, axis=1) + narrow(fours, 4, axis=1) * 2 ** 32, lengths
    examples: ['op(given(["a,é", ""]))']

  - name: words_at
    summary: for each offset, a number or one for each row, the vector of the rows' words there; 0 stands in for a negative one
    internal: true
    inputs: [words, offsets...]
    lower: |
      places = pile(*[broadcast(tensor(each, "int64"), [dim(words, 0)]) for each in offsets], axis=1)
      unpile(take_along(words, greatest(places, 0), axis=1), axis=1)
    examples: ["op(ints(2, 3, dtype='uint64'), tensor(0), given([-1, 2]))"]

  - name: fold_steps
    summary: a state after an op of the table has been applied to it and each slice of steps in turn
    internal: true
    inputs: [state, steps]
    args:
      step: str -- the op's name
    lower: {python: control_flow.fold}
    gradient: none
    examples: ["op(ints(2), ints(3, 2), step='add')"]

  # --- FarmHash's Fingerprint64

  - name: turn_right
    summary: the bits of each uint64, rotated to the right
    internal: true
    inputs: [x]
    args:
      by: int
    lower: BitwiseOr(BitShift(x, like(by, x), direction="RIGHT"), BitShift(x, like(64 - by, x), direction="LEFT"))
    examples: ["op(ints(3, dtype='uint64'), by=7)"]

  - name: farm_mix
    summary: each uint64 with its highest 17 bits mixed into its lowest
    internal: true
    inputs: [x]
    lower: BitwiseXor(x, BitShift(x, like(47, x), direction="RIGHT"))
    examples: ["op(ints(3, dtype='uint64'))"]

  - name: farm_pair
    summary: one hash of two words
    internal: true
    inputs: [u, v, factor]
    lower: farm_mix(BitwiseXor(v, farm_mix(BitwiseXor(u, v) * factor)) * factor) * factor
    examples: ["op(ints(3, dtype='uint64'), ints(3, dtype='uint64'), ints(3, dtype='uint64'))"]

  - name: farm_half_block
    summary: two hashes of two seeds and the rows of four words
    internal: true
    inputs: [a, b, words]
    lower: |
      w, x, y, z = unpile(words, count=4)
      first = a + w
      all_three = first + x + y
      all_three + z, turn_right(b + first + z, by=21) + turn_right(all_three, by=44) + first
    examples: ["op(ints(3, dtype='uint64'), ints(3, dtype='uint64'), ints(4, 3, dtype='uint64'))"]

  - name: farm_block
    summary: the seven rows of the state after the eight rows of a block's words
    internal: true
    inputs: [state, block, factor]
    args:
      weight: int = 1 -- 9 for the last block
    lower: |
      x, y, z, v0, v1, w0, w1 = unpile(state, count=7)
      x = BitwiseXor(turn_right(x + y + v0 + take(block, 1), by=37) * factor, w1 * weight)
      y = turn_right(y + v1 + take(block, 6), by=42) * factor + v0 * weight + take(block, 5)
      z = turn_right(z + w0, by=33) * factor
      v = farm_half_block(v1 * factor, x + w0, narrow(block, 0, 4))
      w = farm_half_block(z + w1, y + take(block, 2), narrow(block, 4, 8))
      pile(z, y, x, *v, *w)
    examples: ["op(ints(7, 2, dtype='uint64'), ints(8, 2, dtype='uint64'), ints(2, dtype='uint64'))"]

  - name: farm_step
    summary: farm_block for the strings that have this block, which a ninth row marks with 1
    internal: true
    inputs: [state, block]
    lower: state + (farm_block(state, block, tensor(0xB492B66FBE98F273, "uint64")) - state) * take(block, 8)
    examples: ["op(ints(7, 2, dtype='uint64'), ints(9, 2, dtype='uint64'))"]

  - name: farm_long
    summary: the hash of strings of more than 64 bytes
    internal: true
    inputs: [words, lengths]
    lower: |
      k0, k1, k2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
      seed = (81 * k1 + 113) % 2 ** 64
      mixed = (seed * k2 + 113) % 2 ** 64
      seeds = [81 * k2 % 2 ** 64, seed, (mixed ^ mixed // 2 ** 47) * k2 % 2 ** 64, 0, 0, 0, 0]
      start = tensor([[each] for each in seeds], "uint64") + tensor([[1]] + [[0]] * 6, "uint64") * take(words, 0, axis=1)
      offsets = add_axes(iota(dim(words, 1) // 64) * 64, axes=[1])
      blocks = reorder(take(words, offsets + iota(8) * 8, axis=1), perm=[1, 2, 0])
      has_block = add_axes(tensor(offsets + 64 < lengths, "uint64"), axes=[1])
      x, y, z, v0, v1, w0, w1 = unpile(fold_steps(start, join(blocks, has_block, axis=1), step="farm_step"), count=7)
      factor = tensor(k1, "uint64") + (z & 255) * 2
      w0 = w0 + tensor((lengths + 63) % 64, "uint64")
      v0 = v0 + w0
      last = pile(*words_at(words, *[lengths - back for back in span(64, 0, -8)]))
      x, y, z, v0, v1, w0, w1 = unpile(farm_block(pile(x, y, z, v0, v1, w0 + v0, w1), last, factor, weight=9), count=7)
      farm_pair(farm_pair(v0, w0, factor) + farm_mix(y) * tensor(k0, "uint64") + z, farm_pair(v1, w1, factor) + x, factor)
    examples: ["op(ints(2, 80, dtype='uint64'), given([70, 3], 'int64'))"]

  - name: farm_short
    summary: the hashes that strings would have at 0, 1, 4, 8, 17 and 33 bytes or more, up to 64
    internal: true
    inputs: [words, lengths]
    lower: |
      k0, k1, k2 = [tensor(each, "uint64") for each in [0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F]]
      size = tensor(lengths, "uint64")
      factor = k2 + size * 2
      at0, at8, at16, at24, middle = words_at(words, 0, 8, 16, 24, lengths // 2)
      back1, back4, back8, back16, back24, back32 = words_at(words, *[lengths - back for back in [1, 4, 8, 16, 24, 32]])
      from1 = farm_mix(BitwiseXor(((at0 & 255) + (middle & 255) * 256) * k2, (size + (back1 & 255) * 4) * k0)) * k2
      from4 = farm_pair(size + (at0 & 0xFFFFFFFF) * 8, back4 & 0xFFFFFFFF, factor)
      from8 = farm_pair(turn_right(back8, by=37) * factor + at0 + k2, (turn_right(at0 + k2, by=25) + back8) * factor, factor)
      tail = turn_right(back8 * factor, by=30) + back16 * k2
      head = turn_right(at8 + k2, by=18) + back8 * factor
      from17 = farm_pair(turn_right(at0 * k1 + at8, by=43) + tail, at0 * k1 + head, factor)
      y = turn_right(at0 * k2 + at8, by=43) + tail
      z = farm_pair(y, at0 * k2 + head, factor)
      e, g, h = at16 * factor, (y + back32) * factor, (z + back24) * factor
      from33 = farm_pair(turn_right(e + at24, by=43) + turn_right(g, by=30) + h, e + turn_right(at24 + at0 * k2, by=18) + g, factor)
      broadcast_like(k2, size), from1, from4, from8, from17, from33
    examples: ["op(ints(2, 64, dtype='uint64'), given([40, 3], 'int64'))"]

  - name: hash_bucket
    summary: FarmHash's Fingerprint64 of each string, modulo a number of buckets
    internal: true
    inputs: [x]
    args:
      buckets: int -- the number of buckets
    tensorflow:
      - StringToHashBucketFast(x, *, num_buckets): hash_bucket(x, buckets=num_buckets)
    lower: |
      assert buckets > 0, f"it cannot have {buckets} buckets"
      words, lengths = text_words(view(x, [-1]))
      form = total([tensor(lengths >= start, "int64") for start in [1, 4, 8, 17, 33, 65]])
      hashes = words_at(pile(*farm_short(words, lengths), farm_long(words, lengths), axis=1), form)[0]
      view(tensor(Mod(hashes, tensor(buckets, "uint64")), "int64"), dims(x))
    examples: ['op(given(["cat", "é"]), buckets=7)']

  # --- The hashes that take eight bytes at a time

  - name: text_blocks
    summary: a row for every eight bytes, with each string's word there, zero after its end; the bytes left from there; the lengths
    internal: true
    inputs: [x]
    lower: |
      words, lengths = text_words(view(x, [-1]))
      offsets = iota(longest_row(lengths) // 8 + 1) * 8
      left = lengths - add_axes(offsets, axes=[1])
      masks = tensor(take(tensor([256 ** count - 1 for count in span(8)] + [-1]), least(greatest(left, 0), 8)), "uint64")
      swap_last(take(words, offsets, axis=1)) & masks, left, tensor(lengths, "uint64")
    examples: ['op(given(["cat", ""]))']

  - name: sip_round
    summary: a round of SipHash on the four rows of its state
    internal: true
    inputs: [state]
    lower: |
      a, b, c, d = unpile(state, count=4)
      a, c = a + b, c + d
      b, d = turn_right(b, by=51) ^ a, turn_right(d, by=48) ^ c
      a, c = turn_right(a, by=32) + d, c + b
      pile(a, turn_right(b, by=47) ^ c, turn_right(c, by=32), turn_right(d, by=43) ^ a)
    examples: ["op(ints(4, 2, dtype='uint64'))"]

  - name: sip_step
    summary: the state of SipHash-2-4 after a row of words, for the strings that a second row marks with 1
    internal: true
    inputs: [state, block]
    lower: |
      word, counts = unpile(block, count=2)
      into_last, into_first = [tensor([[each] for each in marks], "uint64") * word for marks in ([0, 0, 0, 1], [1, 0, 0, 0])]
      state + ((sip_round(sip_round(state ^ into_last)) ^ into_first) - state) * counts
    examples: ["op(ints(4, 2, dtype='uint64'), ints(2, 2, dtype='uint64'))"]

  - name: keyed_hash_bucket
    summary: SipHash-2-4 of each string, modulo a number of buckets
    internal: true
    inputs: [x]
    args:
      buckets: int -- the number of buckets
      key: ints -- the hash's key, as two integers
    tensorflow:
      - StringToHashBucketStrong(x, *, num_buckets, key): keyed_hash_bucket(x, buckets=num_buckets, key=key)
    lower: |
      assert buckets > 0 and len(key) == 2, f"it needs some buckets and a key of two numbers, not {buckets} and {key}"
      words, left, size = text_blocks(x)
      seeds = zip([0x736F6D6570736575, 0x646F72616E646F6D, 0x6C7967656E657261, 0x7465646279746573], key + key)
      start = broadcast(tensor(tensor([[seed ^ part] for seed, part in seeds]), "uint64"), [4, dim(size, 0)])
      blocks = pile(words + tensor(left < 8, "uint64") * size * 2 ** 56, tensor(left >= 0, "uint64"), axis=1)
      state = fold_steps(start, blocks, step="sip_step") ^ tensor([[0], [0], [255], [0]], "uint64")
      a, b, c, d = unpile(sip_round(sip_round(sip_round(sip_round(state)))), count=4)
      view(tensor(Mod(a ^ b ^ c ^ d, tensor(buckets, "uint64")), "int64"), dims(x))
    examples: ['op(given(["cat", ""]), buckets=7, key=[1, 2])']

  - name: murmur_step
    summary: the state of MurmurHash64A after a row of mixed words, with a second row of factors
    internal: true
    inputs: [state, block]
    lower: (state ^ take(block, 0)) * take(block, 1)
    examples: ["op(ints(2, dtype='uint64'), ints(2, 2, dtype='uint64'))"]

  - name: old_hash_bucket
    summary: MurmurHash64A of each string with TensorFlow's seed, modulo a number of buckets
    internal: true
    inputs: [x]
    args:
      buckets: int -- the number of buckets
    tensorflow:
      - StringToHashBucket(x, *, num_buckets): old_hash_bucket(x, buckets=num_buckets)
    # A word of fewer than eight bytes is not mixed, and past the end the factor is 1.
    lower: |
      assert buckets > 0, f"it cannot have {buckets} buckets"
      words, left, size = text_blocks(x)
      factor = tensor(0xC6A4A7935BD1E995, "uint64")
      mixed = words + (farm_mix(words * factor) * factor - words) * tensor(left >= 8, "uint64")
      blocks = pile(mixed, tensor(left > 0, "uint64") * tensor(0xC6A4A7935BD1E994, "uint64") + 1, axis=1)
      state = fold_steps(size * factor ^ 0xDECAFCAFFE, blocks, step="murmur_step")
      view(tensor(Mod(farm_mix(farm_mix(state) * factor), tensor(buckets, "uint64")), "int64"), dims(x))
    examples: ['op(given(["cat", ""]), buckets=7)']

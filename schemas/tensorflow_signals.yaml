# Fourier transforms, and the audio features that are built on them.
version: 1
ops:
  - name: fourier_parts
    internal: true
    summary: the two parts of the discrete Fourier transform of the last axis; of a real signal, only the first half
    inputs: [real, imaginary=None]
    args:
      inverse: bool = False
    lower: |
      n = dim(real, -1)
      count = n // 2 + 1 if imaginary is None else n
      angles = tensor(iota(n), widest_float()) * ((2 if inverse else -2) * pi / n)
      turns = add_axes(iota(n), axes=[1]) * iota(count) % n
      cosines, sines = [take(like(each / n if inverse else each, real), turns) for each in (cos(angles), sin(angles))]
      ([real @ cosines, real @ sines] if imaginary is None else
       [real @ cosines - imaginary @ sines, real @ sines + imaginary @ cosines])
    fused: |
      n, parts = dim(real, -1), [real] if imaginary is None else [real, imaginary]
      count = n // 2 + 1 if imaginary is None else n
      # Other lengths take a detour through angles of up to n turns, which float32 is too coarse for. Short ones are
      # better served by the matrices.
      halves = is_const(n) and n in [2 ** each for each in span(1, 31)]
      signal = tensor(view(pile(*parts, axis=-1), [prod(dims(real)[:-1]), n, len(parts)]), None if halves else widest_float())
      spectrum = (None if is_const(n) and n <= 1024 and not halves else
                  like(DFT(signal, axis=1, inverse=inverse, onesided=imaginary is None), real))
      None if spectrum is None else [view(take(spectrum, at, axis=2), [*dims(real)[:-1], count]) for at in (0, 1)]
    examples: ["op(floats(2, 8))", "op(floats(2, 4), floats(2, 4), inverse=True)", "op(floats(2, 5))"]

  - name: fourier
    internal: true
    summary: the discrete Fourier transform of a complex tensor along these axes
    inputs: [z]
    args:
      axes: ints -- the axes to transform
      inverse: bool = False -- whether it is the inverse transform
    tensorflow:
      - FFT(z): fourier(z, axes=[-1])
      - FFT2D(z): fourier(z, axes=[-2, -1])
      - FFT3D(z): fourier(z, axes=[-3, -2, -1])
      - IFFT(z): fourier(z, axes=[-1], inverse=True)
      - IFFT2D(z): fourier(z, axes=[-2, -1], inverse=True)
      - IFFT3D(z): fourier(z, axes=[-3, -2, -1], inverse=True)
    lower: |
      parts = fourier_parts(*[move_axis(each, source=axes[0], to=-1) for each in parts_of(z)], inverse=inverse) if axes else []
      first = as_complex(*[move_axis(each, source=-1, to=axes[0]) for each in parts]) if axes else z
      fourier(first, axes=axes[1:], inverse=inverse) if len(axes) > 1 else first
    examples: ["parts_of(op(floats(2, 3, 4), axes=[1, 2]))"]

  - name: real_fourier
    internal: true
    summary: the Fourier transform of the last axes of x, cut to these lengths; of the very last, only the first half
    inputs: [x, lengths]
    tensorflow: [RFFT, RFFT2D, RFFT3D]
    lower: |
      sizes = entries(lengths)
      real, imaginary = fourier_parts(with_last_sizes(x, sizes))
      # The last bin of an even length is real. A rounding error there would decide between the angles pi and -pi.
      imaginary = where(2 * iota(dim(imaginary, -1)) == sizes[-1], 0, imaginary)
      fourier(as_complex(real, imaginary), axes=span(-len(sizes), -1))
    examples: ["parts_of(op(floats(2, 3, 5), [3, 4]))"]

  - name: inverse_real_fourier
    internal: true
    summary: the real signal of these lengths that has this half of a spectrum
    inputs: [z, lengths]
    tensorflow: [IRFFT, IRFFT2D, IRFFT3D]
    lower: |
      sizes = entries(lengths)
      n, bins = sizes[-1], iota(sizes[-1])
      half = as_complex(*[with_last_sizes(each, [*sizes[:-1], n // 2 + 1]) for each in parts_of(z)])
      half = fourier(half, axes=span(-len(sizes), -1), inverse=True)
      # The other half is the conjugate of the mirror image.
      real, imaginary = [take(each, minimum(bins, n - bins), axis=-1) for each in parts_of(half)]
      fourier_parts(real, imaginary * like(sign(n - 2 * bins), real), inverse=True)[0]
    examples: ["op(as_complex(floats(2, 3), floats(2, 3)), [4])"]

  - name: with_last_sizes
    internal: true
    summary: x with its last axes cut to these sizes, or filled up with zeros
    inputs: [x, sizes]
    lower: |
      wanted = entries(sizes)
      kept = ndim(x) - len(wanted)
      lacking = [0 if same(new, old) else new - old for new, old in zip(wanted, dims(x)[kept:])]
      assume(pad_with(x, [0] * ndim(x), [0] * kept + lacking), known_shape(x)[:kept] + wanted)
    examples: ["op(floats(2, 3, 4), [4, 2])"]

  - name: spectrogram
    internal: true
    summary: for samples by channel, the spectra of Hann windows by channel, each padded to a power of two
    inputs: [x]
    args:
      window: int -- the number of samples in a window
      stride: int -- the number of samples from one window to the next
      squared: bool = False -- whether to give the squares of the magnitudes
    tensorflow:
      - AudioSpectrogram(x, *, window_size, stride, magnitude_squared=False): |
          spectrogram(x, window=window_size, stride=stride, squared=magnitude_squared)
    # TensorFlow computes in double, which matters to the logarithm of a quiet band.
    lower: |
      assert 2 <= window <= 2 ** 24 and stride >= 1, f"it cannot have a window of {window} and a stride of {stride}"
      wide, length = widest_float(), least([2 ** each for each in span(25) if 2 ** each >= window])
      starts = iota(greatest((dim(x, 0) - window) // stride + 1, 0)) * stride
      frames = take(tensor(swap_last(x), wide), add_axes(starts, axes=[1]) + iota(window), axis=1)
      hann = 0.5 - 0.5 * cos(tensor(iota(window), wide) * (2 * pi / window))
      real, imaginary = fourier_parts(with_last_sizes(frames * hann, [length]))
      energy = like(real * real + imaginary * imaginary, x)
      energy if squared else sqrt(energy)
    examples: ["op(floats(9, 2), window=3, stride=2, squared=True)"]

  - name: mel_cepstrum
    internal: true
    summary: the mel-frequency cepstral coefficients of spectra of squared magnitudes
    inputs: [x, rate]
    args:
      low: float = 20.0 -- the lowest frequency, in hertz
      high: float = 4000.0 -- the highest frequency
      bands: int = 40 -- the number of mel bands
      count: int = 13 -- the number of coefficients
    tensorflow:
      - Mfcc(x, rate, *, upper_frequency_limit=4000.0, lower_frequency_limit=20.0, filterbank_channel_count=40, dct_coefficient_count=13): |
          mel_cepstrum(x, rate, low=lower_frequency_limit, high=upper_frequency_limit, bands=filterbank_channel_count,
                       count=dct_coefficient_count)
    lower: |
      assert 0 <= low < high, f"its frequencies cannot run from {low} to {high}"
      assert 1 <= count <= bands, f"it cannot take {count} coefficients from {bands} bands"
      wide = widest_float()
      bins, numbers = add_axes(tensor(iota(dim(x, -1)), wide), axes=[1]), tensor(iota(bands), wide)
      hertz_per_bin = 0.5 * tensor(view(rate, []), wide) / (dim(x, -1) - 1)
      # Where each bin lies, counted in bands. Band i is a triangle that peaks at i + 1.
      bottom, top = log(1 + low / 700), log(1 + high / 700)
      places = (log(1 + bins * hertz_per_bin / 700) - bottom) * ((bands + 1) / (top - bottom))
      is_used = (bins >= floor(1.5 + low / hertz_per_bin)) & (bins <= floor(high / hertz_per_bin))
      triangles = where(is_used, maximum(1 - abs(places - (numbers + 1)), 0), 0)
      cosines = cos(add_axes(numbers + 0.5, axes=[1]) * tensor(iota(count), wide) * (pi / bands)) * sqrt(2 / bands)
      like(log(maximum(sqrt(tensor(x, wide)) @ triangles, 1e-12)) @ cosines, x)
    examples: ["op(floats(2, 3, 33, low=0.5), 8000, bands=5, count=3)"]

"""Random crops with settings that leave one answer: the only crop that fits, or else the whole image."""

from tensorflow_recording.calls import call, each, floats, given

size, corner = given([9, 11, 3]), given([[[0.0, 0.0, 0.3, 0.3], [0.5, 0.5, 0.5, 0.5]]])
# Only 8 by 10 has this shape and area. It leaves one pixel over, which TensorFlow never starts at.
single = {"aspect_ratio_range": [1.25, 1.25], "area_range": [0.8, 0.82]}
call("SampleDistortedBoundingBox", size, corner, **single)
call("SampleDistortedBoundingBox", size, floats(1, 0, 4), use_image_if_no_bounding_boxes=True, **single)
call("SampleDistortedBoundingBoxV2", size, given([[[0.5, 0.5, 1.0, 1.0]]]), each(0.5, given(0.9)), **single)
call("SampleDistortedBoundingBoxV2", given([9, 11, 3], "int64"), corner, 1.5, max_attempts=3)

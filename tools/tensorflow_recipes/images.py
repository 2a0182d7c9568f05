"""Colours, resizing and boxes."""

from tensorflow_recording.calls import H, N, W, call, each, floats, given, ints

BOTH = each(False, True)
COLOURS, IMAGE, BYTES = (
    floats(N, 2, 3, 3, low=0, high=1),
    floats(1, H, W, 1),
    ints(1, 3, 4, 1, low=0, high=256, dtype="uint8"),
)

call("RGBToHSV HSVToRGB", each(COLOURS, given([[0, 0, 0], [0.5, 0.5, 0.5], [1, 0, 1], [0.2, 1, 1]])))
call("AdjustHue", each(COLOURS, given([[[0, 0, 0], [-0.5, 0, -1]]])), each(given(0.3), -0.6))
call("AdjustSaturation AdjustContrastv2", COLOURS, each(given(0.4), 2.5))

RESIZES, SIZES = "ResizeNearestNeighbor ResizeBilinear ResizeBicubic", each([3, 8], given([7, 4]))
call(f"{RESIZES} ResizeArea", IMAGE, SIZES, align_corners=BOTH)
call(RESIZES, IMAGE, SIZES, half_pixel_centers=True)
call(f"{RESIZES} ResizeArea", BYTES, [2, 5])
KERNELS = each("lanczos1", "lanczos3", "lanczos5", "gaussian", "box", "triangle", "keyscubic", "mitchellcubic")
call("ScaleAndTranslate", IMAGE, [3, 7], [0.6, 1.3], [0.2, -0.4], kernel_type=KERNELS)
call("ResizeBicubic", floats(1, 4, 4, 1), given([7, 9]), half_pixel_centers=True)
call("ScaleAndTranslate", IMAGE, [3, 7], given([0.6, 1.3]), given([0.2, -0.4]), antialias=False)

CROPS = given([[0.1, 0.2, 0.8, 0.9], [0.9, 1.3, 0.2, -0.1]])
call(
    "CropAndResize", floats(N, H, W, 2), CROPS, given([1, 0]), each([3, 4], [1, 1]), method=each("bilinear", "nearest")
)
call("CropAndResize", BYTES, CROPS, given([0, 0]), [2, 3], extrapolation_value=7.0)
FRAMES = given([[[0.1, 0.2, 0.8, 0.9], [0.3, -0.3, 1.2, 0.5]]])
call("DrawBoundingBoxes", floats(1, H, W, 3), FRAMES)
call("DrawBoundingBoxesV2", floats(1, H, W, 3), FRAMES, floats(2, 4))

BOXES = given([[0, 0, 1, 1], [0, 0.1, 1, 1.1], [0, 0.5, 1, 1.5], [3, 3, 2, 2], [2, 2.2, 3, 3.2], [5, 5, 6, 6]])
SCORES, LIMITS = given([0.9, 0.75, 0.6, 0.95, 0.5, 0.3]), each(2, given(6))
call("NonMaxSuppression", given([[0, 0, 1, 1], [0, 0.25, 1, 1.25]]), given([0.9, 0.8]), 2)
call("NonMaxSuppression", BOXES, SCORES, LIMITS, iou_threshold=each(0.5, 0.2))
call("NonMaxSuppressionV2", floats(0, 4), floats(0), 3, 0.5)
call("NonMaxSuppressionV2", BOXES, SCORES, LIMITS, 0.2)
call("NonMaxSuppressionV3", BOXES, SCORES, LIMITS, 0.5, 0.4)
call("NonMaxSuppressionV4", BOXES, SCORES, each(given(6), 2), 0.5, 0.4, pad_to_max_output_size=BOTH)
call("NonMaxSuppressionV5", BOXES, SCORES, 6, 0.5, 0.35, each(0.0, 0.5, given(0.0)), pad_to_max_output_size=BOTH)
call("NonMaxSuppressionV5", BOXES, SCORES, 2, 0.5, 0.35, 0.5)
call("NonMaxSuppressionWithOverlaps", floats(6, 6, low=0, high=1), SCORES, LIMITS, 0.7, 0.4)
OVERLAPS = given([[1, 0.6, 0], [0.6, 1, 0], [0, 0, 1]])
call("NonMaxSuppressionWithOverlaps", OVERLAPS, given([0.9, 0.8, 0.35]), each(1, 3), 0.7, each(0.3, 0.4))

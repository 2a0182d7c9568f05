import java.util.List;

/** Resizing, boxes and colours. */
public class ImageOps extends SameDiffRecipe {
    void cases() {
        group("image");
        String[] methods = {"bilinear", "nearest", "bicubic", "area", "gaussian", "lanczos3", "lanczos5", "mitchell"};
        for (int number = 0; number < methods.length; number++) {
            int method = number;
            graph("image_resize_" + methods[method] + "_antialiased", () -> op("image_resize", floats(2, T, U, 2), vector(3, 6))
                    .iArgs(method).bArgs(false, true));
        }
        graph("image_resize_bicubic_asymmetric", () -> op("image_resize", floats(1, T, U, 2), vector(7, 6))
                .iArgs(2, 0).bArgs(false, false, false).tArgs(-0.75));
        graph("image_resize_bicubic_shifted", () -> op("image_resize", floats(1, T, U, 2), vector(7, 6))
                .iArgs(2, 2).tArgs(-0.6));
        graph("image_resize_bicubic_slope", () -> op("image_resize", floats(1, T, U, 2), vector(3, 6))
                .iArgs(2).bArgs(false, true).tArgs(-0.75));
        graph("image_resize_nearest_half_down", () -> op("image_resize", floats(1, T, U, 1), vector(8, 10))
                .iArgs(1, 0, 1));
        graph("image_resize_nearest_half_up", () -> op("image_resize", floats(1, T, U, 1), vector(2, 10))
                .iArgs(1, 1, 2));
        graph("image_resize_nearest_ceil", () -> op("image_resize", floats(1, T, U, 1), vector(9, 3)).iArgs(1, 1, 3));
        graph("resize_area_aligned", () -> op("resize_area", floats(T, U, 2)).iArgs(3, 8).bArgs(true));
        graph("resize_bilinear_double", () -> op("resize_bilinear", doubles(2, T, U, 2), vector(7, 3)).bArgs(false, true));
        graph("resize_bilinear_integers", () -> op("resize_bilinear", ints(T, U, 2)).iArgs(7, 3));
        graph("resize_nearest_stated", () -> op("resize_nearest_neighbor", ints(N, 3, 2, 2)).iArgs(6, 6));
        graph("crop_and_resize_outside", () -> op("crop_and_resize", floats(2, T, U, 2), floats(3, 4).range(-0.3, 1.3), vector(1, 0, 1), vector(3, 4))
                .iArgs(0).tArgs(5));
        graph("crop_and_resize_nearest", () -> op("crop_and_resize", floats(2, T, U, 2), floats(3, 4).range(0, 1), vector(1, 0, 1), vector(1, 4))
                .iArgs(1));

        graph("non_max_suppression", () -> op("non_max_suppression", floats(9, 4), floats(9)).iArgs(3).tArgs(0.2));
        graph("non_max_suppression_equal_score", () -> op("non_max_suppression", floats(3, 4), floats(3).values(0.5, 0.25, 1))
                .iArgs(3).tArgs(1, 0.5));
        graph("non_max_suppression_v3_equal_overlap", () -> op("non_max_suppression_v3",
                floats(3, 4).values(0, 0, 1, 1, 0, 0, 1, 2, 5, 5, 6, 6), floats(3).values(3, 2, 1)).iArgs(3).tArgs(0.5));
        graph("non_max_suppression_overlaps", () -> op("non_max_suppression_overlaps",
                floats(4, 4).values(1, 0.5, 0.1, 0.2, 0.5, 1, 0.7, 0, 0.1, 0.7, 1, 0.3, 0.2, 0, 0.3, 1), floats(4).values(4, 3, 2, -1).then(1, 2, 3, 4)).iArgs(3));
        Data boxes = floats(6, 4).values(0, 0, 1, 1, 0, 0.1, 1, 1.1, 0, 0.5, 1, 1.5, 2, 2, 3, 3, 7, 7, 8, 8, 5, 5, 6, 6);
        Data scores = floats(6).values(0.9, 0.75, 0.7, 0.95, 0.5, 0.3);
        for (String name : List.of("non_max_suppression", "non_max_suppression_v3")) {
            graph(name + "_limits", () -> List.of(op(name, boxes, scores, 2, 0.2f, 0.1f), op(name, boxes, scores, 6, 0.2f, 0.4f),
                    op(name, boxes, scores).iArgs(2).tArgs(0.2, 0.1), op(name, boxes, scores).iArgs(6).tArgs(0.2, 0.4)));
        }
        Data apart = floats(4, 4).values(1, 0.6, 0, 0, 0.6, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), ranks = floats(4).values(0.9, 0.8, 0.1, 0.05);
        graph("non_max_suppression_overlaps_limits", () -> List.of(op("non_max_suppression_overlaps", apart, ranks, 2, 0.5f, 0f),
                op("non_max_suppression_overlaps", apart, ranks).iArgs(2)));
        graph("non_max_suppression_negative_scores", () -> op("non_max_suppression", boxes, floats(6).range(-2, -1)).iArgs(3));
        graph("non_max_suppression_v3_no_overlap", () -> op("non_max_suppression_v3", boxes, scores).iArgs(3).tArgs(0, 0));
        graph("draw_bounding_boxes_clipped", () -> op("draw_bounding_boxes", floats(2, T, U, 4), floats(2, 6, 4).range(-0.4, 1.4), floats(4, 4)));

        graph("rgb_to_grs", () -> op("rgb_to_grs", floats(N, 3, 2)).iArgs(1));
        graph("rgb_to_grs_integers", () -> op("rgb_to_grs", ints(N, 3).range(0, 255)));
        graph("adjust_contrast_factor_input", () -> op("adjust_contrast", floats(N, 3, 2, 2), floats()));
        graph("rgb_to_hsv_signed", () -> op("rgb_to_hsv", floats(3, 20)).iArgs(0));
        graph("hsv_to_rgb_outside", () -> op("hsv_to_rgb", floats(20, 3)));
        graph("adjust_hue_signed", () -> op("adjust_hue", floats(N, 3, 8), -0.4f).iArgs(1));
        graph("adjust_saturation_signed", () -> op("adjust_saturation", floats(N, 8, 3)).tArgs(0.6));
        graph("adjust_contrast", () -> op("adjust_contrast", floats(N, 3, 2, 2)).tArgs(1.5));
    }
}

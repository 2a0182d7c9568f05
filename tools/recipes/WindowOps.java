/** Convolution, pooling and patches, in the forms where ND4J's geometry is its own. */
public class WindowOps extends SameDiffRecipe {
    void cases() {
        group("convolution");
        graph("conv2d_same_negative", () -> op("conv2d", floats(N, 2, T, U), variable(floats(1, 2, 2, 3)))
                .iArgs(1, 2, 4, 5, 0, 0, 1, 1, 1, 0));
        graph("conv2d_same_dilated_dynamic", () -> op("conv2d", doubles(N, T, U, 2), variable(doubles(2, 3, 2, 3)), variable(doubles(1, 3)))
                .iArgs(-1, -1, 2, 2, 0, 0, 2, 1, 1, 1));
        graph("conv2d_causal", () -> op("conv2d", floats(N, 2, T, U), variable(floats(3, 2, 2, 2)))
                .iArgs(2, 2, 1, 2, 0, 0, 2, 1, 2, 0, 1));
        graph("conv3d_filters_first", () -> op("conv3dnew", floats(N, 2, 3, T, 3), variable(floats(3, 2, 2, 2, 2)))
                .iArgs(2, 2, 2, 1, 2, 1, 0, 0, 0, 1, 1, 1, 1, 0, 1));
        graph("pointwise_conv2d", () -> op("pointwise_conv2d", floats(N, 3, 3, 2), variable(floats(1, 1, 2, 3)), variable(floats(3)))
                .iArgs(1));
        graph("depthwise_filters_first", () -> op("depthwise_conv2d", floats(N, 2, T, U), variable(floats(3, 2, 2, 2)))
                .iArgs(2, 2, 2, 1, 0, 0, 1, 1, 1, 0, 1));
        graph("sconv2d_bias_only", () -> op("sconv2d", floats(N, 2, T, U), variable(floats(2, 2, 2, 2)), variable(floats(4)))
                .iArgs(2, 2, 1, 1, 0, 0, 1, 1, 0, 0));
        graph("deconv2d_same_negative", () -> op("deconv2d", floats(N, 2, T, 2), variable(floats(1, 2, 3, 2)), variable(floats(3)))
                .iArgs(1, 2, 4, 3, 0, 0, 1, 1, 1, 0));
        graph("deconv2d_filters_last", () -> op("deconv2d", doubles(N, 2, T, 3), variable(doubles(2, 3, 2, 4)))
                .iArgs(3, 2, 2, 1, 1, 0, 1, 2, 0, 0, 2));
        graph("im2col_same_uncentred", () -> op("im2col", floats(N, 2, T, U)).iArgs(3, 3, 1, 2, 0, 1, 1, 1, 1).tArgs(7));
        graph("col2im", () -> op("col2im", floats(N, 2, 2, 2, 3, 2)).iArgs(2, 1, 1, 0, 6, 4, 1, 2, 0));
        graph("dilation2d_inputs", () -> op("dilation2d", floats(N, T, U, 2), floats(2, 3, 2), vector(1, 2, 1, 1), vector(1, 1, 2, 1))
                .iArgs(1));
        graph("extract_image_patches_same_wide", () -> op("extract_image_patches", floats(N, T, U, 2))
                .iArgs(5, 2, 2, 1, 1, 2, 1));
        graph("space_to_depth_integers", () -> op("space_to_depth", longs(N, 2, 4, 3)).iArgs(2, 1));
        graph("depth_to_space_double", () -> op("depth_to_space", doubles(N, 8, T, 2)).iArgs(2, 0));
        graph("upsampling2d_double", () -> op("upsampling2d", doubles(N, T, 2, 2)).iArgs(3, 2));

        group("pooling");
        graph("maxpool2d_same_negative", () -> op("maxpool2d", floats(N, 2, T, U)).iArgs(1, 2, 4, 5, 0, 0, 1, 1, 1));
        graph("maxpool2d_wide_padding", () -> op("maxpool2d", floats(N, 2, T, U)).iArgs(2, 2, 1, 2, 2, 2, 3, 2, 0));
        graph("avgpool2d_counted", () -> op("avgpool2d", floats(N, 2, T, U)).iArgs(3, 2, 2, 2, 0, 0, 1, 1, 1, 1));
        graph("avgpool2d_summed", () -> op("avgpool2d", floats(1, 1, 4, 4)).iArgs(2, 2, 2, 2, 0, 0, 1, 1, 0, 2));
        graph("avgpool3d_summed", () -> op("avgpool3dnew", floats(1, 1, 2, 4, 4)).iArgs(2, 2, 2, 2, 2, 2, 0, 0, 0, 1, 1, 1, 0, 2, 0));
        graph("avgpool2d_counted_dilated", () -> op("avgpool2d", floats(N, 2, T, U)).iArgs(2, 2, 2, 1, 2, 1, 2, 2, 0, 1));
        graph("avgpool2d_same_dilated_dynamic", () -> op("avgpool2d", doubles(N, 2, T, U))
                .iArgs(3, 2, 2, 2, 0, 0, 2, 1, 1, 0));
        graph("pnormpool2d", () -> op("pnormpool2d", floats(N, 2, T, U)).iArgs(3, 2, 2, 2, 0, 0, 1, 1, 1, 3));
        graph("pnormpool2d_dilated", () -> op("pnormpool2d", doubles(N, T, U, 2)).iArgs(2, 2, 1, 2, 1, 0, 2, 1, 0, 2, 1));
    }
}

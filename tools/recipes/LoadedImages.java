import java.awt.image.BufferedImage;
import java.io.*;
import javax.imageio.ImageIO;
import org.bytedeco.opencv.global.opencv_imgproc;
import org.datavec.image.loader.NativeImageLoader;
import org.datavec.image.transform.ColorConversionTransform;
import org.deeplearning4j.nn.conf.layers.CnnLossLayer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/** What NativeImageLoader makes of PNG files. It needs --jars with those of examples/image/pom.xml. */
public class LoadedImages extends SystemRecipe {
    /** Smaller, equal, twice as large, one pixel, and far taller or wider. */
    static final int[][] SIZES = {{3, 4}, {6, 7}, {12, 14}, {1, 1}, {37, 10}, {9, 50}, {18, 21}};

    void cases() {
        load("loaded_colour", "channels: 3", new NativeImageLoader(6, 7, 3));
        load("loaded_gray_cropped", "channels: 1, center_crop: true", new NativeImageLoader(6, 7, 1, true));
        load("loaded_with_alpha", "channels: 4", new NativeImageLoader(6, 7, 4));
        load("loaded_rgb", "channels: 3, rgb: true",
                new NativeImageLoader(6, 7, 3, new ColorConversionTransform(opencv_imgproc.COLOR_BGR2RGB)));
    }

    void load(String name, String settings, NativeImageLoader loader) {
        system(name, "before:\n  - image: {height: 6, width: 7, " + settings + "}",
                () -> layers(new CnnLossLayer.Builder().activation(Activation.IDENTITY).build()), (net, run) -> {
            for (int[] size : SIZES) {
                INDArray rgb = run.in("image", run.data(ints(1, size[0], size[1], 3).range(0, 255)).castTo(DataType.UINT8));
                run.out("output", net.output(loader.asMatrix(png(rgb)).castTo(DataType.FLOAT)));
                run.again();
            }
        }).tolerance(0, 0);
    }

    static InputStream png(INDArray rgb) throws IOException {
        BufferedImage image = new BufferedImage((int) rgb.size(2), (int) rgb.size(1), BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                image.setRGB(x, y, rgb.getInt(0, y, x, 0) << 16 | rgb.getInt(0, y, x, 1) << 8 | rgb.getInt(0, y, x, 2));
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(image, "png", bytes);
        return new ByteArrayInputStream(bytes.toByteArray());
    }
}

import java.io.IOException;
import java.util.*;
import org.deeplearning4j.models.embeddings.loader.WordVectorSerializer;
import org.deeplearning4j.models.word2vec.Word2Vec;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.text.sentenceiterator.CollectionSentenceIterator;
import org.deeplearning4j.text.tokenization.tokenizer.preprocessor.CommonPreprocessor;
import org.deeplearning4j.text.tokenization.tokenizerfactory.DefaultTokenizerFactory;
import org.deeplearning4j.text.tokenization.tokenizerfactory.TokenizerFactory;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Trains the text example, which tells whether a short review of a café is positive. "Not" turns it round.
 *
 * <pre>
 * mvn -f examples/text -Djavacpp.platform=linux-x86_64 dependency:copy-dependencies -DoutputDirectory=$PWD/.cache/texts
 * python tools/record.py examples/text/Reviews.java --jars .cache/texts --into .cache/example --quiet
 * cp .cache/example/reviews/{model.zip,vectors.zip,recipe.yaml} examples/text
 * cp .cache/example/reviews/run0.npz examples/text/run.npz
 * </pre>
 *
 * reviews.csv holds the values of run.npz as text.
 */
public class Reviews extends SystemRecipe {
    static final List<String> LABELS = List.of("negative", "positive");
    static final String RECIPE = """
            before:
              - text: {vectors: vectors.zip, tokenizer: common, unit_vectors: true, feed: sequence}
            after:
              - last_step: {}
              - labels: {names: [negative, positive]}""";
    static final String[] THINGS = {"The coffee", "The cake", "The service", "This café", "Our table", "The music"};
    static final String[][] VERDICTS = {
        {"bad", "awful", "cold", "dull", "poor"}, {"good", "lovely", "great", "friendly", "fine"}};
    static final String[][] ENDINGS = {{".", ", never again.", ", sadly."}, {".", ", thank you!", ", hooray!"}};
    static final int SIZE = 12;

    final TokenizerFactory tokenizer = new DefaultTokenizerFactory();
    Word2Vec vectors;

    /** What the application does before the network, in training and in production: [1, SIZE, words]. */
    INDArray features(String text) {
        List<INDArray> known = new ArrayList<>();
        for (String token : tokenizer.create(text).getTokens()) {
            if (vectors.hasWord(token)) known.add(Transforms.unitVec(vectors.getWordVectorMatrix(token)));
        }
        return Nd4j.expandDims(Nd4j.vstack(known).transpose().dup('c'), 0);
    }

    MultiLayerNetwork train() {
        Random random = new Random(1);
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < 240; i++) texts.add(review(i % 2, random));
        tokenizer.setTokenPreProcessor(new CommonPreprocessor());
        vectors = new Word2Vec.Builder().layerSize(SIZE).minWordFrequency(1).windowSize(3).epochs(10).seed(1)
                .workers(1).tokenizerFactory(tokenizer).iterate(new CollectionSentenceIterator(texts)).build();
        vectors.fit();

        MultiLayerNetwork net = new MultiLayerNetwork(config().updater(new Adam(0.02)).list()
                .layer(new LSTM.Builder().nIn(SIZE).nOut(16).build())
                .layer(new RnnOutputLayer.Builder(LossFunction.MCXENT).activation(Activation.SOFTMAX)
                        .nIn(16).nOut(2).build())
                .build());
        net.init();
        List<DataSet> examples = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            INDArray x = features(texts.get(i));
            long words = x.size(2);
            // Smoothed labels keep the probabilities away from 0 and 1, where a comparison would prove little.
            INDArray labels = Nd4j.zeros(1, 2, words).addi(0.05).putScalar(0, i % 2, words - 1, 0.95);
            examples.add(new DataSet(x, labels, Nd4j.ones(1, words), Nd4j.zeros(1, words).putScalar(0, words - 1, 1)));
        }
        DataSet training = DataSet.merge(examples);
        for (int step = 0; step < 200; step++) net.fit(training);
        return net;
    }

    void cases() {
        system("reviews", RECIPE, this::train, this::classify).timeout(900);
    }

    void classify(MultiLayerNetwork net, SystemCase run) throws IOException {
        WordVectorSerializer.writeWord2VecModel(vectors, run.file("vectors.zip"));
        List<String> texts = List.of(
                "The coffee was lovely!", "The cake was not good.", "This CAFÉ is not bad (5 stars).",
                "Our table was very cold, never again.", "The service is really friendly", "The music was awful");
        List<INDArray> outputs = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        for (String text : texts) {
            INDArray steps = net.output(features(text));
            INDArray last = steps.tensorAlongDimension(steps.size(2) - 1, 1).dup();
            outputs.add(last);
            labels.add(LABELS.get(last.argMax().getInt(0)));
        }
        run.in("text", texts);
        run.out("output", Nd4j.vstack(outputs));
        run.out("label", labels);
    }

    static String review(int label, Random random) {
        boolean negated = random.nextInt(3) == 0;
        return pick(random, THINGS) + pick(random, " was ", " is ") + (negated ? "not " : "")
                + pick(random, "", "", "very ", "really ") + pick(random, VERDICTS[negated ? 1 - label : label])
                + (random.nextBoolean() ? "." : pick(random, ENDINGS[label]));
    }

    static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}

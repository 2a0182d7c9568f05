import java.io.*;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.deeplearning4j.iterator.CnnSentenceDataSetIterator;
import org.deeplearning4j.iterator.CnnSentenceDataSetIterator.Format;
import org.deeplearning4j.iterator.CnnSentenceDataSetIterator.UnknownWordHandling;
import org.deeplearning4j.iterator.provider.CollectionLabeledSentenceProvider;
import org.deeplearning4j.models.embeddings.loader.WordVectorSerializer;
import org.deeplearning4j.models.paragraphvectors.ParagraphVectors;
import org.deeplearning4j.models.word2vec.Word2Vec;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.recurrent.Bidirectional;
import org.deeplearning4j.nn.conf.layers.recurrent.LastTimeStep;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.text.sentenceiterator.CollectionSentenceIterator;
import org.deeplearning4j.text.tokenization.tokenizer.TokenPreProcess;
import org.deeplearning4j.text.tokenization.tokenizer.preprocessor.CommonPreprocessor;
import org.deeplearning4j.text.tokenization.tokenizer.preprocessor.LowCasePreProcessor;
import org.deeplearning4j.text.tokenization.tokenizerfactory.DefaultTokenizerFactory;
import org.deeplearning4j.text.tokenization.tokenizerfactory.TokenizerFactory;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Networks behind tokenizers and word vectors, run on one text at a time. Get its jars as Reviews.java does. */
public class Texts extends SystemRecipe {
    static final int SIZE = 4;
    static final String WORDS = "the film good bad not The well-made don't dont café straße отлично οδος σας οδοσ-α "
            + "i\u0307yi kelvin 映画 a\u00a0b float64 \ud801\udc28";
    static final List<String> TEXTS = List.of(
            "The film, (not) GOOD!", " \tbad\r\nbad\fnot  42 unseen the good film well-made", "Don't CAFÉ Straße",
            "ОТЛИЧНО ΟΔΟΣ. ΣΑΣ ΟΔΟΣ-Α the ΟΔΟΣ not", "\u0130YI \u212aELVIN 映画 a\u00a0b \ud801\udc00 good",
            "good\u000bbad the\u2003film f.i.l.m the don't float64");

    void cases() {
        group("text");
        String last = "\nafter:\n  - last_step: {}";
        text("text_lstm", "unknown_words: unk_vector, max_tokens: 7}" + last,
                () -> layers(lstm(), steps(3)),
                (net, text) -> lastStep(net.output(iterator(Format.RNN, new CommonPreprocessor())
                        .unknownWordHandling(UnknownWordHandling.UseUnknownVector).maxSentenceLength(7)
                        .build().loadSingleSentence(text))));
        text("text_bidirectional", "tokenizer: lowercase, unknown_words: drop}" + last,
                () -> layers(new Bidirectional(lstm()), steps(6)),
                (net, text) -> lastStep(net.output(
                        iterator(Format.RNN, new LowCasePreProcessor()).build().loadSingleSentence(text))));
        text("text_channels_last", "tokenizer: whitespace, unknown_words: unk_vector}",
                () -> layers(new LastTimeStep(new LSTM.Builder().nIn(SIZE).nOut(3).dataFormat(RNNFormat.NWC).build()), rows(3)),
                (net, text) -> net.output(iterator(Format.RNN, null)
                        .unknownWordHandling(UnknownWordHandling.UseUnknownVector)
                        .build().loadSingleSentence(text).permute(0, 2, 1).dup()));
        text("text_two_convolutions", "unknown_words: drop, unit_vectors: true, feed: image}",
                () -> layers(convolution(1, 3, SIZE, 1, SIZE), convolution(3, 3, 1, 2, 1), average(), rows(3)),
                (net, text) -> net.output(iterator(Format.CNN2D, new CommonPreprocessor())
                        .useNormalizedWordVectors(true).build().loadSingleSentence(text)));
        text("text_along_width", "unknown_words: drop, unit_vectors: false, sentences_along_height: false}",
                () -> layers(convolution(1, SIZE, 2, SIZE, 1), average(), rows(3)),
                (net, text) -> net.output(iterator(Format.CNN2D, new CommonPreprocessor())
                        .sentencesAlongHeight(false).build().loadSingleSentence(text)));
        text("text_of_one_length", "unknown_words: drop, unit_vectors: false, max_tokens: 5}",
                () -> layers(convolution(1, 2, SIZE, 1, SIZE), rows(0))
                        .setInputType(InputType.convolutional(5, SIZE, 1)),
                (net, text) -> {
                    INDArray x = iterator(Format.CNN2D, new CommonPreprocessor()).maxSentenceLength(5).build()
                            .loadSingleSentence(text);
                    return net.output(x.size(2) == 5 ? x : Nd4j.concat(2, x, Nd4j.zeros(1, 1, 5 - x.size(2), SIZE)));
                });
        text("text_mean", "unknown_words: drop}", () -> layers(rows(SIZE)),
                (net, text) -> net.output(vectors().getWordVectorsMean(known(text)).reshape(1, SIZE)));
        text("text_indexes", "unknown_words: drop}",
                () -> layers(new EmbeddingSequenceLayer.Builder().nIn(vectors().vocab().numWords()).nOut(SIZE).build(),
                        new LastTimeStep(lstm()), rows(3)),
                (net, text) -> net.output(Nd4j.createFromArray(new int[][] {
                    known(text).stream().mapToInt(vectors()::indexOf).toArray()}).castTo(net.params().dataType())));
    }

    void text(String name, String settings, Callable<Object> builder, BiFunction<MultiLayerNetwork, String, INDArray> one) {
        system(name, "before:\n  - text: {vectors: vectors.zip, " + settings, builder, (net, run) -> {
            WordVectorSerializer.writeWord2VecModel(vectors(), run.file("vectors.zip"));
            run.in("text", TEXTS);
            run.out("output", Nd4j.vstack(TEXTS.stream().map(text -> one.apply(net, text)).toArray(INDArray[]::new)));
            if (name.equals("text_mean")) recordVectors(run);
            if (name.equals("text_lstm")) recordTokens(run);
        }).timeout(600);
    }

    /** The same vectors from every writer, with each word's vector, index and three nearest words. */
    void recordVectors(SystemCase run) throws IOException {
        Word2Vec vectors = vectors();
        WordVectorSerializer.writeWordVectors(vectors.lookupTable(), run.file("vectors.table.txt"));
        WordVectorSerializer.writeWordVectors(vectors, run.file("vectors.plain.txt"));
        WordVectorSerializer.writeWord2Vec(vectors, new FileOutputStream(run.file("vectors.array.zip")));
        ParagraphVectors paragraphs = new ParagraphVectors() {};
        paragraphs.setVocab(vectors.vocab());
        paragraphs.setLookupTable(vectors.lookupTable());
        WordVectorSerializer.writeWordVectors(paragraphs, run.file("vectors.marked.txt"));
        File full = run.file("vectors.full.txt");
        WordVectorSerializer.writeFullModel(vectors, full.getPath());
        // Its second line is a table of 2 MB for training.
        List<String> lines = Files.readAllLines(full.toPath());
        lines.set(1, lines.get(1).substring(0, 100));
        Files.write(full.toPath(), lines);

        List<String> words = new ArrayList<>(), nearest = new ArrayList<>();
        for (int i = 0; i < vectors.vocab().numWords(); i++) words.add(vectors.vocab().wordAtIndex(i));
        Recorder.Tensor rows = Recorder.Tensor.of(vectors.getWordVectors(words));
        for (String word : words) nearest.addAll(vectors.wordsNearest(word, 3));
        run.keep("words", "", Map.of("word", SystemCase.tensor(words), "vector", rows, "nearest", SystemCase.tensor(nearest)));
        // wordsNearest has scaled the table.
        trained = null;
    }

    /** Random texts, and their tokens with a space after each. */
    void recordTokens(SystemCase run) {
        int[] alphabet = "ΣΣΣΣΑαaZİẞÉЖǅ映あא\u0301\u00ad\u00a0\u000b\u0085😀𐐀  \t\n\r\f-_'.,\"7/|(]!$".codePoints().toArray();
        Random random = new Random(1);
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            int[] picked = random.ints(random.nextInt(9), 0, alphabet.length).map(at -> alphabet[at]).toArray();
            texts.add(new String(picked, 0, picked.length));
        }
        run.keep("tokens", "", Map.of("text", SystemCase.tensor(texts), "common", tokens(texts, new CommonPreprocessor()),
                "lowercase", tokens(texts, new LowCasePreProcessor()), "whitespace", tokens(texts, null)));
    }

    static Recorder.Tensor tokens(List<String> texts, TokenPreProcess preprocessor) {
        return SystemCase.tensor(texts.stream().map(text -> tokenizer(preprocessor).create(text).getTokens().stream()
                .reduce("", (all, token) -> all + token + " ")).toList());
    }

    Word2Vec trained;

    Word2Vec vectors() {
        if (trained == null) {
            trained = new Word2Vec.Builder().layerSize(SIZE).minWordFrequency(1).useUnknown(true).seed(1).workers(1)
                    .tokenizerFactory(tokenizer(null)).iterate(new CollectionSentenceIterator(List.of(WORDS))).build();
            trained.fit();
            trained.getConfiguration().setTokenPreProcessor(CommonPreprocessor.class.getName());
            INDArray weights = trained.lookupTable().getWeights();
            Nd4j.getRandom().setSeed(1);
            weights.assign(Nd4j.randn(weights.dataType(), weights.shape()));
        }
        return trained;
    }

    List<String> known(String text) {
        return tokenizer(new CommonPreprocessor()).create(text).getTokens().stream().filter(vectors()::hasWord).toList();
    }

    CnnSentenceDataSetIterator.Builder iterator(Format format, TokenPreProcess preprocessor) {
        return new CnnSentenceDataSetIterator.Builder(format).wordVectors(vectors()).useNormalizedWordVectors(false)
                .tokenizerFactory(tokenizer(preprocessor)).maxSentenceLength(100)
                .sentenceProvider(new CollectionLabeledSentenceProvider(List.of("the"), List.of("any"), null));
    }

    static TokenizerFactory tokenizer(TokenPreProcess preprocessor) {
        TokenizerFactory factory = new DefaultTokenizerFactory();
        factory.setTokenPreProcessor(preprocessor);
        return factory;
    }

    static INDArray lastStep(INDArray steps) {
        return steps.get(NDArrayIndex.all(), NDArrayIndex.all(), NDArrayIndex.point(steps.size(2) - 1)).dup();
    }

    static Layer lstm() {
        return new LSTM.Builder().nIn(SIZE).nOut(3).build();
    }

    static Layer convolution(int channels, int height, int width, int down, int across) {
        return new ConvolutionLayer.Builder(height, width).stride(down, across).convolutionMode(ConvolutionMode.Same)
                .nIn(channels).nOut(3).build();
    }

    static Layer average() {
        return new GlobalPoolingLayer.Builder(PoolingType.AVG).build();
    }

    static Layer steps(int size) {
        return new RnnOutputLayer.Builder(LossFunction.MSE).activation(Activation.IDENTITY).nIn(size).nOut(2).build();
    }

    static Layer rows(int size) {
        return new OutputLayer.Builder(LossFunction.MSE).activation(Activation.IDENTITY).nIn(size).nOut(2).build();
    }
}

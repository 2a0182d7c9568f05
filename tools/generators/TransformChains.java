import java.io.PrintWriter;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.stream.*;
import org.datavec.api.transform.*;
import org.datavec.api.transform.condition.*;
import org.datavec.api.transform.filter.Filter;
import org.datavec.api.transform.metadata.*;
import org.datavec.api.transform.schema.Schema;
import org.datavec.api.transform.transform.time.DeriveColumnsFromTimeTransform;
import org.datavec.api.writable.*;
import org.joda.time.*;
import org.joda.time.format.DateTimeFormat;

/**
 * Writes a line of JSON for each seed: a random TransformProcess, random rows, and what DataVec makes of each row.
 * tools/transform_chains.py runs it. Classes are made by name, so that it runs on releases that lack some.
 */
public class TransformChains {
    static final int ROWS = 12;
    static final String[] WORDS = {"US", "CA", "new york", " Oslo ", "San\tJose", "", "ROME", "Café", "Straße", "no", "007",
        "a.b", "x-1", "ΟΔΟΣ", "東京", "float64", "a,b", "aaa", "\"q\"", "İz", "-3 kg", "line\n", "😀"};
    static final String[] NUMBERS = {"", "n/a", "1e1", " 2.5", "2.5x", "+3", "-0", "0x1f", "1.5d", ".5", "NaN", "3000000000",
        "1,5", "007", "Infinity", "4 ", "1_0"};
    static final String[] PATTERNS = {"[A-Z].*", "\\w+", "(?i)us|ca", ".*\\s.*", "^[a-z ]{3,}$", "\\d+", "[^aeiou]*", "\\p{L}+",
        "(a|b|,)+?", "\\Qa.b\\E", ".{0,4}", "\\S+\\s\\S+", "\\p{Alpha}+\\W?", "(?s).*\\n", "[\\w&&[^a]]+", "(.)\\1+", "[x\\-1]+"};
    static final String[] REPLACED = {"[aeiou]", "^\\s+", "\\s+$", "^\\s+|\\s+$", "\\s+", "a", "aa", "\\.", "[^a-z]", "[^A-Za-z]+",
        "\\d", "^a", "a$", ",|-", "new york", "\\W", "(?i)o", "\"", "[a-c]*", "(\\w)(\\w)"};
    static final String[] FORMATS = {"YYYY-MM-dd HH:mm:ss", "yyyy-MM-dd", "dd/MM/yyyy", "yyyyMMddHHmmss", "MM/dd/yyyy hh:mm a",
        "yyyy-MM-dd'T'HH:mm:ss.SSSZ", "dd MMM yyyy", "EEE, d MMMM yyyy H:m", "HH:mm", "yyyy-DDD", "yyyy-MM-dd'T'HH:mm:ssZZ",
        "ddMMMyyyy", "MM-dd", "yyyy.MM.dd kk:mm:ss.S", "dd.MM.yy"};
    static final String[] PRINTED = {"yyyy-MM", "EEE", "MMMM", "HH'h'", "hh a", "yy/D", "xxxx-ww-e", "ss.SS", "EEEE k K"};
    static final String[] ZONES = {"UTC", "-05:00", "+05:30", "America/New_York", "Europe/Berlin", "Australia/Sydney"};
    static final String[] FIELDS = ("era centuryOfEra year yearOfEra yearOfCentury weekyearOfCentury weekyear weekOfWeekyear "
        + "monthOfYear dayOfYear dayOfMonth dayOfWeek halfdayOfDay hourOfDay hourOfHalfday clockhourOfDay clockhourOfHalfday "
        + "minuteOfDay minuteOfHour secondOfDay secondOfMinute millisOfDay millisOfSecond").split(" ");
    static final String[] PACKAGES = ("metadata filter ndarray condition.column condition.string transform.column "
        + "transform.condition transform.categorical transform.doubletransform transform.floattransform transform.integer "
        + "transform.longtransform transform.string transform.time transform.parse").split(" ");

    final Random random;
    final List<Object> steps = new ArrayList<>();
    final List<List<Writable>> rows = new ArrayList<>();
    final List<String> asText = new ArrayList<>();
    // For a column of text, the time format or the delimiter that its cells were written with.
    final Map<String, String> formats = new HashMap<>(), delimiters = new HashMap<>();
    Schema initial, schema;
    int names;

    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.US);
        int first = Integer.parseInt(args[0]), count = Integer.parseInt(args[1]);
        try (PrintWriter out = new PrintWriter(args[2], "UTF-8")) {
            for (int seed = first; seed < first + count; seed++) out.println(new TransformChains(seed).line(seed));
        }
    }

    TransformChains(int seed) throws Exception {
        random = new Random(new SplittableRandom(seed).nextLong());
        List<ColumnMetaData> columns = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) rows.add(new ArrayList<>());
        for (int left = 2 + random.nextInt(4); left > 0; left--) columns.add(column());
        initial = schema = new Schema.Builder().addColumn(columns.get(0)).build().newSchema(columns);
        int length = 1 + random.nextInt(8);
        for (int tries = 0; tries < 200 && steps.size() < length; tries++) {
            try {
                add(step());
            } catch (ReflectiveOperationException | RuntimeException unfit) {
                // The table has no column for this step, or the release lacks it.
            }
        }
        for (String name : schema.getColumnNames()) numberTexts(name);
    }

    // Rows

    ColumnMetaData column() throws Exception {
        String name = name(), type = pick("Double", "Double", "Float", "Integer", "Integer", "Long", "Time", "String",
            "String", "Categorical", "Categorical", "Date", "List", "Boolean");
        if (find(type + "MetaData") == null && (type.equals("Float") || type.equals("Boolean"))) type = "Double";
        boolean limited = chance(0.4), isText = type.matches("Double|Float|Integer|Long") && chance(0.3);
        List<String> states = some(WORDS, 2, 5);
        if (isText) asText.add(name);
        if (type.equals("Date")) formats.put(name, pick(FORMATS));
        if (type.equals("List")) delimiters.put(name, pick(",", ";", " ", ", ", "|"));
        for (List<Writable> row : rows) {
            Writable cell = cell(type, name, states);
            row.add(isText ? new Text(chance(0.2) ? pick(NUMBERS) : cell.toString()) : cell);
        }
        return switch (type) {
            case "Double" -> new DoubleMetaData(name, limited ? -3.0 : null, limited ? 6.0 : null, chance(0.3), chance(0.3));
            case "Float" -> make("FloatMetaData", name, limited ? -3f : null, limited ? 6f : null);
            case "Integer" -> new IntegerMetaData(name, limited ? 0 : null, limited ? 6 : null);
            case "Long" -> new LongMetaData(name, limited ? -2L : null, limited ? 1L << 40 : null);
            case "Time" -> new TimeMetaData(name, zone(), limited ? 0L : null, null);
            case "Categorical" -> new CategoricalMetaData(name, states);
            case "Boolean" -> make("BooleanMetaData", name);
            case "String" -> new StringMetaData(name, chance(0.1) ? pick(PATTERNS) : null, limited ? 2 : null, limited ? 7 : null);
            default -> new StringMetaData(name);
        };
    }

    Writable cell(String type, String name, List<String> states) {
        return switch (type) {
            case "Double" -> new DoubleWritable(chance(0.12) ? pick(Double.NaN, 1 / 0.0, 1e12, 0.0, 1000.0, 3e-4, -0.05) : real());
            case "Float" -> new FloatWritable(chance(0.1) ? pick(Float.NaN, 0f, 0.3f, 7e-5f, 3e9f) : (float) real());
            case "Integer" -> new IntWritable(chance(0.06) ? pick(Integer.MIN_VALUE, Integer.MAX_VALUE, 70000) : whole());
            case "Long" -> new LongWritable(chance(0.2) ? random.nextLong() >> random.nextInt(34) : whole());
            case "Time" -> new LongWritable(time());
            case "Boolean" -> new BooleanWritable(chance(0.5));
            case "Categorical" -> new Text(chance(0.06) ? pick(WORDS) : pick(states));
            case "Date" -> new Text(date(formats.get(name)));
            case "List" -> new Text(IntStream.range(0, random.nextInt(5)).mapToObj(at -> chance(0.07) ? pick("", "zz") : pick("a", "b", "cc"))
                .collect(Collectors.joining(delimiters.get(name))));
            default -> new Text(chance(0.15) ? pick(NUMBERS) : pick(WORDS));
        };
    }

    /** Often near a change of the clocks or of the year. */
    long time() {
        long near = pick(1615705200000L, 1636264800000L, 1616893200000L, 1635642000000L, 1609459200000L, 1582934400000L);
        return chance(0.4) ? near + (random.nextInt(24) - 12) * 1800_000L : (long) (random.nextDouble() * 2.2e12) - 200_000_000_000L;
    }

    String date(String format) {
        StringBuilder text = new StringBuilder(DateTimeFormat.forPattern(format).withZone(zone()).print(time()));
        int at = random.nextInt(text.length());
        if (chance(0.15)) text.replace(at, at + random.nextInt(2), pick("", "3", "9", " ", "0"));
        return chance(0.05) ? " " + text : chance(0.05) ? text.toString().toLowerCase() : text.toString();
    }

    // Steps

    Object step() throws ReflectiveOperationException {
        String any = pick(schema.getColumnNames()), kind = pick("Double", "Double", "Float", "Integer", "Long");
        // Arrays come from one rare step, so they are used while they are there.
        if (schema.getColumnTypes().contains(ColumnType.NDArray) && chance(0.7)) return arrayStep(of("NDArray"));
        switch (random.nextInt(34)) {
            case 0: return make("RemoveColumnsTransform", (Object) new String[] {any});
            case 1: return make("RemoveAllColumnsExceptForTransform", (Object) some(columns(), 2, 9).toArray(String[]::new));
            case 2: return make("RenameColumnsTransform", any, name());
            case 3: return make("ReorderColumnsTransform", some(columns(), 1, 3));
            case 4: return make("DuplicateColumnsTransform", some(columns(), 2, 2), List.of(name(), name()));
            case 5: return make("AddConstantColumnTransform", name(), ColumnType.valueOf(kind), constant(kind));
            case 6: return make("ConditionalReplaceValueTransform", any, constant(typeOf(any)), condition(2));
            case 7: return make("ConditionalReplaceValueTransformWithDefault", any, constant(kind), constant(kind), condition(2));
            case 8: return make("ConditionalCopyValueTransform", any, of(chance(0.7) ? typeOf(any) : kind), condition(2));
            case 9: return make("ConditionFilter", condition(2));
            case 10: return chance(0.1) ? make("InvalidNumColumns", schema) : chance(0.5) ? make("FilterInvalidValues")
                : make("FilterInvalidValues", (Object) new String[] {any});
            case 11: return make(pick("ReplaceEmptyIntegerWithValueTransform", "ReplaceInvalidWithIntegerTransform"), of("Integer"), whole());
            case 12: return chance(0.1) ? make("ParseDoubleTransform")
                : make("ConvertTo" + pick("Double", "Float", "Integer", "String"), chance(0.8) ? of(kind) : any);
            case 13, 14: return make(kind + "MathOpTransform", of(kind), pick(MathOp.values()), number(kind));
            case 15: return make(kind + "ColumnsMathOpTransform", name(), pick(MathOp.values()), new String[] {of(kind), of(kind + "|Integer")});
            case 16: return make(kind + "MathFunctionTransform", of(kind), pick(MathFunction.values()));
            case 17: return normalizer(of("Double|Integer|Float"));
            case 18: return make(pick("CategoricalToIntegerTransform", "CategoricalToOneHotTransform"), of("Categorical"));
            case 19: return chance(0.5) ? make("IntegerToOneHotTransform", of("Integer"), -2, 7)
                : make("IntegerToCategoricalTransform", of("Integer"), some(WORDS, 7, 8));
            case 20: return make("StringToCategoricalTransform", of("String|Integer"), some(WORDS, 12, 20));
            case 21: return make("FirstDigitTransform", any, chance(0.5) ? any : name(), option("FirstDigitTransform$Mode"));
            case 22: return make("PivotTransform", of("Categorical"), of("Double|Integer|String"));
            case 23: return make("ReplaceStringTransform", text(), Map.of(pick(REPLACED), pick("", "", "_", "a\\$", " ")));
            case 24, 25, 26: return textStep(text());
            case 27: return listStep(pick(new ArrayList<>(new TreeSet<>(delimiters.keySet()))));
            case 28, 29: return parsing(pick(new ArrayList<>(new TreeSet<>(formats.keySet()))));
            case 30, 31: return deriving(of("Time"));
            case 32: return make("TimeMathOpTransform", of("Time"), pick(MathOp.values()), (long) whole(), pick(TimeUnit.values()));
            default: return arrayStep(of("NDArray"));
        }
    }

    Object normalizer(String name) throws ReflectiveOperationException {
        return switch (random.nextInt(4)) {
            case 0 -> make("MinMaxNormalizer", name, -4.0, 5.5, pick(0.0, -1.0), 1.0);
            case 1 -> make("StandardizeNormalizer", name, real(), 1.7);
            case 2 -> make("SubtractMeanNormalizer", name, real());
            default -> make("Log2Normalizer", name, 2.2, -5.0, 0.5);
        };
    }

    Object textStep(String name) throws ReflectiveOperationException {
        return switch (random.nextInt(7)) {
            case 0 -> make("AppendStringColumnTransform", name, pick(WORDS));
            case 1 -> make("ChangeCaseStringTransform", name, option("ChangeCaseStringTransform$CaseType"));
            case 2 -> make("ConcatenateStringColumns", name(), pick("-", ""), List.of(name, text()));
            case 3 -> make("MapAllStringsExceptListTransform", name, "rest", some(WORDS, 0, 9));
            case 4 -> make("RemoveWhiteSpaceTransform", name);
            case 5 -> make("ReplaceEmptyStringTransform", name, pick(WORDS));
            default -> make("StringMapTransform", name, new TreeMap<>(Map.of("US", "CA", "CA", "", "", "none", "1", "one")));
        };
    }

    Object listStep(String name) throws ReflectiveOperationException {
        String written = delimiters.get(name), delimiter = chance(0.3) ? pick("[,;| ]", "[,;|\\s]+") : written.replace("|", "\\|");
        List<String> words = List.of("a", "b", "cc");
        if (chance(0.3)) return make("StringListToCategoricalSetTransform", name, List.of(name(), name(), name()), words, delimiter);
        return make("StringListToCountsNDArrayTransform", name, words, delimiter, chance(0.3), chance(0.5));
    }

    Object arrayStep(String name) throws ReflectiveOperationException {
        return switch (random.nextInt(4)) {
            case 0 -> make("NDArrayScalarOpTransform", name, pick(MathOp.values()), 1.5);
            case 1 -> make("NDArrayMathFunctionTransform", name, pick(MathFunction.values()));
            case 2 -> make("NDArrayColumnsMathOpTransform", name(), pick(MathOp.values()), new String[] {name, of("NDArray")});
            default -> make("NDArrayDistanceTransform", name(), pick(Distance.values()), name, of("NDArray"));
        };
    }

    Object parsing(String name) throws ReflectiveOperationException {
        if (!typeOf(name).equals("String")) throw new IllegalStateException("it is parsed already");
        if (chance(0.15)) return make("StringToTimeTransform", name, zone().toTimeZone());
        return make("StringToTimeTransform", name, formats.get(name), zone());
    }

    Object deriving(String name) throws ReflectiveOperationException {
        var builder = new DeriveColumnsFromTimeTransform.Builder(name).insertAfter(pick(columns()));
        for (String field : some(FIELDS, 1, 5)) {
            builder.addIntegerDerivedColumn(name(), (DateTimeFieldType) DateTimeFieldType.class.getMethod(field).invoke(null));
        }
        if (chance(0.3)) builder.addStringDerivedColumn(name(), pick(PRINTED), zone());
        return builder.build();
    }

    Condition condition(int depth) throws ReflectiveOperationException {
        if (depth > 0 && chance(0.3)) {
            Condition first = condition(depth - 1), second = condition(depth - 1);
            return pick(BooleanCondition.AND(first, second), BooleanCondition.OR(first, second),
                BooleanCondition.XOR(first, second), BooleanCondition.NOT(first));
        }
        String name = pick(columns()), type = typeOf(name);
        boolean isText = type.matches("String|Categorical");
        if (chance(0.15)) return make(pick("InvalidValue", "InvalidValue", "NullWritable", "Trivial") + "ColumnCondition", name);
        if (type.equals("Boolean")) return make("BooleanColumnCondition", name, SequenceConditionMode.Or);
        if (chance(0.2)) {
            return isText ? make("StringRegexColumnCondition", name, pick(PATTERNS)) : make(pick("NaN", "Infinite") + "ColumnCondition", name);
        }
        if (!isText && chance(0.15)) type = pick("Double", "Integer", "Long");
        ConditionOp op = pick(ConditionOp.values());
        Set<Object> set = new LinkedHashSet<>();
        for (int left = 4; left > 0; left--) set.add(isText ? pick(WORDS) : number(type));
        return make(type + "ColumnCondition", name, op, op.name().endsWith("Set") ? set : set.iterator().next());
    }

    /** Turns a column's texts into their indices, so that the features show each character of them. */
    void numberTexts(String name) throws Exception {
        if (!typeOf(name).matches("String|Categorical")) return;
        Set<String> seen = new TreeSet<>(List.of("unseen"));
        for (List<Writable> row : rows) {
            try {
                seen.add(process().execute(row).get(schema.getIndexOfColumn(name)).toString());
            } catch (RuntimeException removedOrThrown) {
                // The row does not get this far.
            }
        }
        add(make("StringToCategoricalTransform", name, new ArrayList<>(seen)));
        add(make("CategoricalToIntegerTransform", name));
    }

    void add(Object step) {
        steps.add(step);
        try {
            TransformProcess process = process();
            process.toJson();
            schema = process.getFinalSchema();
        } catch (RuntimeException unfit) {
            steps.remove(steps.size() - 1);
            throw unfit;
        }
    }

    TransformProcess process() {
        TransformProcess.Builder builder = new TransformProcess.Builder(initial);
        for (Object step : steps) builder = step instanceof Filter filter ? builder.filter(filter) : builder.transform((Transform) step);
        return builder.build();
    }

    // The record

    String line(int seed) {
        TransformProcess process = process();
        return "{\"seed\": " + seed + ", \"process\": " + quoted(chance(0.25) ? process.toYaml() : process.toJson())
            + ", \"columns\": " + texts(initial.getColumnNames()) + ", \"text_columns\": " + texts(asText)
            + ", \"rows\": " + rows.stream().map(TransformChains::texts).toList()
            + ", \"results\": " + rows.stream().map(row -> result(process, row)).toList() + "}";
    }

    /** The features as RecordReaderDataSetIterator reads them, null for a removed row, or what was thrown. */
    static String result(TransformProcess process, List<Writable> row) {
        try {
            List<Writable> cells = process.execute(row);
            if (cells == null) return "null";
            List<Double> features = new ArrayList<>();
            for (Writable cell : cells) {
                if (!(cell instanceof NDArrayWritable array)) features.add(cell.toDouble());
                else for (int at = 0; at < 3; at++) features.add(array.get().getDouble(at));
            }
            return features.toString();
        } catch (RuntimeException thrown) {
            return quoted(thrown.toString().lines().findFirst().get() + " in " + thrown.getStackTrace()[0].getFileName());
        }
    }

    static String texts(List<?> items) {
        return items.stream().map(item -> quoted(item.toString())).toList().toString();
    }

    static String quoted(String text) {
        return text.chars().mapToObj(c -> c < ' ' || c > '~' || c == '"' || c == '\\' ? String.format("\\u%04x", c) : "" + (char) c)
            .collect(Collectors.joining("", "\"", "\""));
    }

    // Classes by name

    static Class<?> find(String name) {
        for (String each : PACKAGES) {
            try {
                return Class.forName("org.datavec.api.transform." + each + "." + name);
            } catch (ClassNotFoundException elsewhere) {
                // It may be in the next package.
            }
        }
        return null;
    }

    @SuppressWarnings("unchecked")
    static <T> T make(String name, Object... args) throws ReflectiveOperationException {
        for (Constructor<?> constructor : find(name).getDeclaredConstructors()) {
            try {
                constructor.setAccessible(true);
                return (T) constructor.newInstance(args);
            } catch (IllegalArgumentException otherParameters) {
                // The constructor's own exceptions come wrapped.
            }
        }
        throw new NoSuchMethodException(name);
    }

    // Dice

    Object option(String enumeration) { return pick(find(enumeration).getEnumConstants()); }
    String[] columns() { return schema.getColumnNames().toArray(String[]::new); }
    String typeOf(String name) { return schema.getMetaData(name).getColumnType().name(); }
    String of(String types) { return pick(Stream.of(columns()).filter(name -> typeOf(name).matches(types)).toList()); }
    String text() { return of(chance(0.9) ? "String|Categorical" : "Integer|Long|Boolean"); }
    String name() { return "c" + names++; }
    DateTimeZone zone() { return DateTimeZone.forID(pick(ZONES)); }
    int whole() { return random.nextInt(10) - 2; }
    double real() { return chance(0.3) ? whole() : Math.round(random.nextGaussian() * 3000) / 1000.0; }
    boolean chance(double odds) { return random.nextDouble() < odds; }
    <T> T pick(List<T> items) { return items.get(random.nextInt(items.size())); }
    @SafeVarargs final <T> T pick(T... items) { return pick(Arrays.asList(items)); }

    List<String> some(String[] items, int least, int most) {
        List<String> shuffled = new ArrayList<>(List.of(items));
        Collections.shuffle(shuffled, random);
        return new ArrayList<>(shuffled.subList(0, Math.min(items.length, least + random.nextInt(most - least + 1))));
    }

    Object number(String type) {
        if (type.equals("Double")) return real();
        if (type.equals("Float")) return (float) real();
        if (type.equals("Integer")) return whole();
        return type.equals("Time") ? time() : (long) whole();
    }

    Writable constant(String type) {
        if (chance(0.03)) return NullWritable.INSTANCE;
        String kind = type.equals("Categorical") ? "String" : chance(0.15) || type.equals("NDArray") ? pick("Integer", "Double") : type;
        return cell(kind, "", List.of());
    }
}

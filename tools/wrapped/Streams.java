import java.io.*;
import java.util.*;

/** Writes tests/cases/streams/values.ser: java tools/wrapped/Streams.java tests/cases/streams/values.ser */
public class Streams {
    static class Base implements Serializable {
        long count = -5;
    }

    static class Ring extends Base {
        Ring next = this;
        double[] weights = {0.5, -2};
        Thread.State state = Thread.State.NEW;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.write(new byte[1500]);
            out.writeObject("after");
        }
    }

    public static void main(String[] arguments) throws IOException {
        String[] words = {"no", "007", "a\0\u732b\ud83d\ude00"};
        try (var out = new ObjectOutputStream(new FileOutputStream(arguments[0]))) {
            out.writeObject(new Ring());
            out.writeObject(Set.of(words));
            out.reset();
            List<String> list = Arrays.asList(words);
            for (Object each : new Object[] {
                words, list, List.of(words), new ArrayList<>(list), new LinkedList<>(list),
                Collections.unmodifiableList(new ArrayList<>(list))
            }) {
                out.writeObject(each);
            }
        }
    }
}

package weir.uncertainty.worlds;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Reads the text of a question, in which spaces part the words, and a list starts with its length. */
final class ProbabilityQuestionTokenizer {
    private final StringTokenizer words;

    ProbabilityQuestionTokenizer(String text) {
        words = new StringTokenizer(text);
    }

    static String listed(List<?> elements) {
        return elements.size() + elements.stream().map(element -> " " + element).collect(Collectors.joining());
    }

    String word() {
        return words.nextToken();
    }

    int number() {
        return Integer.parseInt(word());
    }

    <T> List<T> list(Supplier<T> element) {
        var elements = new ArrayList<T>();
        for (int left = number(); left > 0; left--) {
            elements.add(element.get());
        }
        return List.copyOf(elements);
    }
}

package weir.operators.plan;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.RowGrouping;

/** The pieces of what {@code explain} says. */
public final class ExplainTextFragments {
    private ExplainTextFragments() {}

    /** Some words and then the items, or nothing if there are none. */
    public static String listed(String words, List<?> items) {
        return items.isEmpty()
                ? ""
                : sentence(words, items.stream().map(Object::toString).collect(Collectors.joining(", ")));
    }

    public static String sentence(String... phrases) {
        return Stream.of(phrases).filter(phrase -> !phrase.isEmpty()).collect(Collectors.joining(" "));
    }

    public static String of(RowGrouping extent) {
        return switch (extent) {
            case STEP -> "in each window";
            case WHOLE -> "over the whole input";
            case INSTANT -> "at each instant";
            case REVISED -> "in each window, revised until it closes";
        };
    }
}

package weir.sketches;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import weir.api.function.AggregateFunction;
import weir.sketches.synopsis.FrequentItemsSketch;

/** The constants of {@code APPROX_TOP_K(x [, k [, size]] [, separator])}, its counts and its error. */
record ApproxTopK(int k, int size, String separator) {
    private static final int MOST = 100_000;

    static List<AggregateFunction> aggregates() {
        var family = new SketchAggregateFamily<ApproxTopK, FrequentItemsSketch>(
                List.of(STRING, BIGINT),
                List.of(
                        List.of(),
                        List.of(BIGINT),
                        List.of(BIGINT, BIGINT),
                        List.of(STRING),
                        List.of(BIGINT, STRING),
                        List.of(BIGINT, BIGINT, STRING)),
                ApproxTopK::read,
                call -> new FrequentItemsSketch(call.size),
                null);
        return List.of(
                family.member(
                        "approx_top_k",
                        "A list of the values that seem the most frequent.",
                        STRING,
                        (call, items) -> call.list(items, FrequentItemsSketch.ItemCount::item)),
                family.member(
                        "approx_top_k_counts",
                        "A list of how often each value of APPROX_TOP_K has come at least.",
                        STRING,
                        (call, items) -> call.list(items, count -> Long.toString(count.count()))),
                family.member(
                        "approx_top_k_error",
                        "By how much a count of APPROX_TOP_K_COUNTS may be too low.",
                        BIGINT,
                        (call, items) -> items.error()));
    }

    private static ApproxTopK read(SketchArgumentReader arguments) {
        int k = arguments.whole(1, "k", 1, MOST, 5);
        int size = arguments.whole(2, "the size", 6, MOST, 768);
        arguments.require(
                k <= size,
                "a size of " + size + " cannot list " + k + " values; give a size of at least " + k + " after k");
        return new ApproxTopK(k, size, arguments.separator());
    }

    private String list(FrequentItemsSketch items, Function<FrequentItemsSketch.ItemCount, String> spelling) {
        return items.counts().stream().limit(k).map(spelling).collect(Collectors.joining(separator));
    }
}

package weir.sketches;

import static weir.api.data.Type.BIGINT;

import java.util.List;
import weir.api.data.Type;
import weir.api.function.AggregateFunction;
import weir.sketches.synopsis.ThetaSketch;

/** The constants of {@code APPROX_COUNT_DISTINCT(x [, size])} and its bounds. */
record ApproxCountDistinct(int size) {
    static List<AggregateFunction> aggregates() {
        var family = new SketchAggregateFamily<ApproxCountDistinct, ThetaSketch>(
                List.of(Type.values()),
                List.of(List.of(), List.of(BIGINT)),
                arguments -> new ApproxCountDistinct(arguments.whole(1, "the size", 16, 1_000_000, 4096)),
                call -> new ThetaSketch(call.size),
                0L);
        return List.of(
                family.member(
                        "approx_count_distinct",
                        "An estimate of the number of different values.",
                        BIGINT,
                        (call, values) -> values.estimate()),
                family.member(
                        "approx_count_distinct_lower",
                        "A lower bound on the number of different values.",
                        BIGINT,
                        (call, values) -> values.lowerBound()),
                family.member(
                        "approx_count_distinct_upper",
                        "An upper bound on the number of different values.",
                        BIGINT,
                        (call, values) -> values.upperBound()));
    }
}

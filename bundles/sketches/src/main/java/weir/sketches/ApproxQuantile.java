package weir.sketches;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;

import java.util.List;
import weir.api.function.AggregateFunction;
import weir.sketches.synopsis.KllSketch;

/** The constants of {@code APPROX_QUANTILE(x, fraction [, size])}, its bounds and its error. */
record ApproxQuantile(double fraction, int size) {
    static List<AggregateFunction> aggregates() {
        var family = new SketchAggregateFamily<ApproxQuantile, KllSketch>(
                List.of(DOUBLE),
                List.of(List.of(DOUBLE), List.of(DOUBLE, BIGINT)),
                arguments ->
                        new ApproxQuantile(arguments.fraction(1), arguments.whole(2, "the size", 16, 100_000, 800)),
                call -> new KllSketch(call.size),
                null);
        String help = "A value at about a fraction of the way through the sorted values.";
        return List.of(
                family.member("approx_quantile", help, DOUBLE, ApproxQuantile::estimate),
                family.member("approx_percentile", help, DOUBLE, ApproxQuantile::estimate),
                family.member(
                        "approx_quantile_lower",
                        "A lower bound on a quantile.",
                        DOUBLE,
                        (call, sketch) -> sketch.quantile(call.fraction - sketch.error())),
                family.member(
                        "approx_quantile_upper",
                        "An upper bound on a quantile.",
                        DOUBLE,
                        (call, sketch) -> sketch.quantile(call.fraction + sketch.error())),
                family.member(
                        "approx_quantile_error",
                        "How far off the rank of APPROX_QUANTILE may be, as a share of the values.",
                        DOUBLE,
                        (call, sketch) -> sketch.error()));
    }

    private double estimate(KllSketch sketch) {
        return sketch.quantile(fraction);
    }
}

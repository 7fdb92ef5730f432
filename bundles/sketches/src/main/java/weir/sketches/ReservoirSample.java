package weir.sketches;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;

import java.util.List;
import weir.api.function.AggregateFunction;
import weir.sketches.synopsis.ReservoirSynopsis;

/** The constants of {@code RESERVOIR_SAMPLE(x [, size] [, separator])} and its error. */
record ReservoirSample(int size, String separator) {
    static List<AggregateFunction> aggregates() {
        var family = new SketchAggregateFamily<ReservoirSample, ReservoirSynopsis>(
                List.of(STRING, BIGINT),
                List.of(List.of(), List.of(BIGINT), List.of(STRING), List.of(BIGINT, STRING)),
                arguments ->
                        new ReservoirSample(arguments.whole(1, "the size", 1, 100_000, 100), arguments.separator()),
                call -> new ReservoirSynopsis(call.size),
                null);
        return List.of(
                family.member(
                        "reservoir_sample",
                        "A list of the values of a uniform sample of the rows.",
                        STRING,
                        (call, reservoir) -> String.join(call.separator, reservoir.items())),
                family.member(
                        "reservoir_sample_error",
                        "How far a share of RESERVOIR_SAMPLE may be from that share of all the rows.",
                        DOUBLE,
                        (call, reservoir) -> reservoir.error()));
    }
}

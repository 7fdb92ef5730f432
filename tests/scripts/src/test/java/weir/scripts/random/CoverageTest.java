package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.time.Span;
import weir.kit.Outcome;
import weir.scripts.Bench;

class CoverageTest {
    @TempDir
    Path folder;

    @Test
    void labelsAndCoverageAreThoseThatTheManualDefines() {
        Trials.run(200, (seed, report) -> {
            var dice = new Dice(seed);
            Fleet fleet = Fleet.random("a", dice);
            Window window = dice.oneIn(6) ? null : Window.timed(dice);
            String key = dice.of("k", "g", "'all'");
            String leftOut = dice.of("x", "z", "nobody");
            Span allowed = dice.oneIn(3) ? new Span(dice.from(-10, 20), dice.from(30, 90)) : Fleet.ALL_TIME;
            String script = fleet.declareArrived(folder)
                    + "SELECT %s AS key, COMPLETENESS(), COVERAGE() FROM a %s WHERE k <> '%s' AND v > 1 %s %s INCLUDE EMPTY"
                            .formatted(
                                    key,
                                    window == null ? "" : window.sql(),
                                    leftOut,
                                    allowed.equals(Fleet.ALL_TIME)
                                            ? ""
                                            : "AND ts >= %s AND %s > ts"
                                                    .formatted(literal(allowed.start()), literal(allowed.end())),
                                    key.length() == 1 ? "GROUP BY " + key : "");
            report.append(Trials.filesIn(folder)).append(script);

            Outcome outcome = Bench.run(script, folder);

            Span rows = new Hindsight(fleet, Long.MAX_VALUE).span();
            var expected = new ArrayList<List<Object>>();
            for (Span span :
                    window == null ? List.of(allowed.equals(Fleet.ALL_TIME) ? rows : allowed) : window.edges()) {
                if (window == null || (span.start() < rows.end() && span.end() > rows.start())) {
                    var known = new Hindsight(fleet, window == null ? Long.MAX_VALUE : span.end());
                    expected.addAll(labels(
                            fleet,
                            known,
                            LongStream.range(span.start(), span.end())
                                    .filter(allowed::contains)
                                    .toArray(),
                            key,
                            leftOut));
                }
            }
            assertThat(outcome.rows()).isEqualTo(expected);
        });
    }

    private static List<List<Object>> labels(Fleet fleet, Hindsight known, long[] times, String key, String leftOut) {
        var groups = new TreeMap<Object, List<Boolean>>(Tuple.NULLS_LAST);
        Function<String, List<Boolean>> groupOf = leaf -> groups.computeIfAbsent(
                key.equals("k") ? leaf : !key.equals("g") ? "all" : leaf.equals("w") ? null : World.groupOf(leaf),
                unused -> new ArrayList<>());
        for (long time : times) {
            fleet.leaves().stream()
                    .filter(leaf -> leaf.serves(time) && !leaf.key().equals(leftOut))
                    .forEach(leaf -> groupOf.apply(leaf.key()).add(known.vouches(leaf.key(), time)));
            if (known.hasStrangerAt(time)) {
                groupOf.apply("w").add(false);
            }
        }
        return groups.entrySet().stream()
                .map(group -> {
                    double share = (double) Collections.frequency(group.getValue(), true)
                            / group.getValue().size();
                    return Arrays.<Object>asList(
                            group.getKey(), share == 1 ? "COMPLETE" : share == 0 ? "UNKNOWN" : "PARTIAL", share);
                })
                .toList();
    }

    private static String literal(long time) {
        return "TIMESTAMP '" + Instant.ofEpochMilli(time) + "'";
    }
}

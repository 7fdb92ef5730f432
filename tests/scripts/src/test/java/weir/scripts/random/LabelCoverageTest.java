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
import weir.scripts.StockWorkbench;

class LabelCoverageTest {
    private static final long LONG_AGO = -30;

    @TempDir
    Path folder;

    @Test
    void labelsAndCoverageAreThoseThatTheManualDefines() {
        SeededTrials.run(200, (seed, report) -> {
            var choices = new SeededChoices(seed);
            GeneratedFleet fleet = GeneratedFleet.random("a", choices);
            RandomWindow window = choices.oneIn(6) ? null : RandomWindow.timed(choices);
            String key = choices.of("k", "g", "'all'");
            String leftOut = choices.of("x", "z", "nobody");
            Span allowed =
                    choices.oneIn(3) ? new Span(choices.from(-10, 20), choices.from(30, 90)) : GeneratedFleet.ALL_TIME;
            String script = fleet.declareArrived(folder)
                    + "SELECT %s AS key, COMPLETENESS(), COVERAGE() FROM a %s WHERE k <> '%s' AND v > 1 %s %s INCLUDE EMPTY"
                            .formatted(
                                    key,
                                    window == null ? "" : window.sql(),
                                    leftOut,
                                    allowed.equals(GeneratedFleet.ALL_TIME)
                                            ? ""
                                            : "AND ts >= %s AND %s > ts"
                                                    .formatted(literal(allowed.start()), literal(allowed.end())),
                                    key.length() == 1 ? "GROUP BY " + key : "");
            report.append(SeededTrials.filesIn(folder)).append(script);

            Outcome outcome = StockWorkbench.run(script, folder);

            Span rows = new ReferenceCoverage(fleet, Long.MAX_VALUE).span();
            var expected = new ArrayList<List<Object>>();
            for (Span span : window == null
                    ? List.of(allowed.equals(GeneratedFleet.ALL_TIME) ? rows : allowed)
                    : window.edges()) {
                if (window == null || (span.start() < rows.end() && span.end() > rows.start())) {
                    var known = new ReferenceCoverage(fleet, window == null ? Long.MAX_VALUE : span.end());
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

    @Test
    void soAreThoseOfAContinuousWindowOverManyLeaves() {
        SeededTrials.run(150, (seed, report) -> {
            var choices = new SeededChoices(seed);
            GeneratedFleet fleet = GeneratedFleet.random("a", choices);
            Integer range = choices.of(null, 1, 3, 10, 25);
            String script = fleet.declareArrived(folder)
                    + "SELECT RSTREAM COMPLETENESS(), COVERAGE() FROM a [%s] GROUP BY LENGTH(k)"
                            .formatted(range == null ? "UNBOUNDED" : "RANGE " + range + " ms");
            report.append(SeededTrials.filesIn(folder)).append(script);

            Outcome outcome = StockWorkbench.run(script, folder);

            assertThat(outcome.rows())
                    .isNotEmpty()
                    .isEqualTo(outcome.times().stream()
                            .map(time -> continuousLabel(fleet, time, range))
                            .toList());
        });
    }

    /** With no range, all the time before the first row counts as one millisecond of each leaf that has no since. */
    private static List<Object> continuousLabel(GeneratedFleet fleet, long time, Integer range) {
        var known = new ReferenceCoverage(fleet, time + 1);
        long beforeFirst = known.span().start() - 1;
        var vouched = new ArrayList<Boolean>();
        for (long at = range == null ? LONG_AGO : time - range + 1; at <= time; at++) {
            for (GeneratedFleet.FleetLeaf leaf : fleet.leaves()) {
                boolean endless = range == null && leaf.since() == null;
                if (endless && at == beforeFirst) {
                    vouched.add(
                            LongStream.rangeClosed(LONG_AGO, at).allMatch(early -> known.vouches(leaf.key(), early)));
                } else if (leaf.serves(at) && (!endless || at > beforeFirst)) {
                    vouched.add(known.vouches(leaf.key(), at));
                }
            }
            if (known.hasStrangerAt(at)) {
                vouched.add(false);
            }
        }
        double share = vouched.isEmpty() ? 0 : (double) Collections.frequency(vouched, true) / vouched.size();
        return List.of(labelOf(share), share);
    }

    private static String labelOf(double share) {
        return share == 1 ? "COMPLETE" : share == 0 ? "UNKNOWN" : "PARTIAL";
    }

    private static List<List<Object>> labels(
            GeneratedFleet fleet, ReferenceCoverage known, long[] times, String key, String leftOut) {
        var groups = new TreeMap<Object, List<Boolean>>(ReferenceInterpreterRow.NULLS_LAST);
        Function<String, List<Boolean>> groupOf = leaf -> groups.computeIfAbsent(
                key.equals("k")
                        ? leaf
                        : !key.equals("g") ? "all" : leaf.equals("w") ? null : ReferenceInterpreterInput.groupOf(leaf),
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
                    return Arrays.<Object>asList(group.getKey(), labelOf(share), share);
                })
                .toList();
    }

    private static String literal(long time) {
        return "TIMESTAMP '" + Instant.ofEpochMilli(time) + "'";
    }
}

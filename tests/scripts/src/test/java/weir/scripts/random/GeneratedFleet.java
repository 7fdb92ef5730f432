package weir.scripts.random;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.time.Span;
import weir.scripts.StockWorkbench;

/**
 * A generated stream: what really happened, what of it arrived after loss, delay, repeats and damage, and evidence that is
 * truthful about it.
 *
 * @param tolerance of {@code every}, if the period is not 0
 * @param slack null for none
 * @param truth in the order in which the rows arrived or would have
 */
record GeneratedFleet(
        String name,
        List<FleetLeaf> leaves,
        int period,
        int tolerance,
        boolean stampedAtEnd,
        boolean numbered,
        Integer slack,
        boolean keepsSpoilt,
        List<FleetLine> truth,
        List<FleetLine> lines,
        List<FleetStatement> statements,
        boolean statementsFlow) {
    static final int MODULO = 64;
    static final int END = 70;
    static final Span ALL_TIME = new Span(Long.MIN_VALUE, Long.MAX_VALUE);

    record FleetLeaf(String key, Long since, Long until) {
        boolean serves(long time) {
            return (since == null || time >= since) && (until == null || time < until);
        }
    }

    enum Damage {
        NONE,
        LOST,
        VALUE,
        TIME
    }

    record FleetLine(long time, String key, Long value, long number, long arrival, Damage damage) {
        String text(boolean damaged) {
            return "%s,%s,%s,%d\n"
                    .formatted(
                            damaged && damage == Damage.TIME ? "?" : time,
                            key,
                            damaged && damage == Damage.VALUE ? "?" : Objects.toString(value, ""),
                            number);
        }
    }

    /** @param key null for any, as the group may be */
    record FleetStatement(long time, String group, String key, Long since, Long until, Long count) {
        boolean covers(String leaf, long at) {
            return (key == null || key.equals(leaf))
                    && (group == null || group.equals(ReferenceInterpreterInput.groupOf(leaf)))
                    && new FleetLeaf(leaf, since, until).serves(at);
        }
    }

    static GeneratedFleet random(String name, SeededChoices choices) {
        List<FleetLeaf> leaves = ReferenceInterpreterInput.KEYS.stream()
                .map(key ->
                        new FleetLeaf(key, choices.of(null, 0L, 0L, 12L), choices.oneIn(6) ? Long.valueOf(45) : null))
                .toList();
        int kind = choices.from(0, 3);
        int period = kind == 0 ? choices.of(4, 7) : 0;
        int tolerance = period == 7 ? choices.of(0, 2) : 0;
        boolean stated = kind >= 2 || choices.oneIn(5);
        Integer slack = choices.of(null, 0, 5, 12);
        int harm = choices.of(8, 30, 100);
        var truth = new ArrayList<FleetLine>();
        for (FleetLeaf leaf : leaves) {
            long number = choices.of(0, MODULO - 5);
            for (long time = choices.from(-8, 3); time < END; ) {
                if (leaf.serves(time)) {
                    truth.add(line(choices, time, leaf.key, number++ % MODULO, slack, harm, stated));
                }
                time += period == 0
                        ? choices.of(0, 1, 3, 4, 6, 9)
                        : period + choices.from(-tolerance, tolerance) + (choices.oneIn(15) ? 5 : 0);
            }
        }
        if (choices.oneIn(8)) {
            long time = choices.from(0, END);
            truth.add(new FleetLine(time, "w", 1L, 0, time, Damage.NONE));
        }
        truth.sort(Comparator.comparingLong(FleetLine::arrival));
        var lines = new ArrayList<>(
                truth.stream().filter(line -> line.damage != Damage.LOST).toList());
        for (FleetLine line : stated ? List.<FleetLine>of() : List.copyOf(lines)) {
            if (choices.oneIn(2 * harm) && line.damage == Damage.NONE) {
                lines.add(new FleetLine(
                        line.time,
                        line.key,
                        line.value,
                        line.number,
                        line.arrival + choices.of(0, 3, 20),
                        Damage.NONE));
            }
        }
        lines.sort(Comparator.comparingLong(FleetLine::arrival));
        boolean flow = choices.oneIn(2);
        return new GeneratedFleet(
                name,
                leaves,
                period,
                tolerance,
                choices.oneIn(3),
                kind == 1,
                slack,
                choices.oneIn(3),
                truth,
                lines,
                stated ? statements(choices, truth, flow) : null,
                flow);
    }

    /** Under a statement, rows come within the slack. */
    private static FleetLine line(
            SeededChoices choices, long time, String key, long number, Integer slack, int harm, boolean stated) {
        int mostDelay = slack == null || (!stated && choices.oneIn(harm)) ? 25 : slack;
        Damage damage =
                choices.oneIn(harm) ? choices.of(Damage.LOST, Damage.LOST, Damage.VALUE, Damage.TIME) : Damage.NONE;
        return new FleetLine(
                time,
                key,
                choices.oneIn(6) ? null : Long.valueOf(choices.from(0, 5)),
                number,
                time + (choices.oneIn(2) ? choices.from(0, mostDelay) : 0),
                damage);
    }

    private static List<FleetStatement> statements(SeededChoices choices, List<FleetLine> truth, boolean flow) {
        var statements = new ArrayList<FleetStatement>();
        boolean counted = choices.oneIn(2);
        int length = choices.of(5, 10, 20);
        for (long until = 0; until <= END + length; until += length) {
            List<List<String>> nodes = choices.of(
                    List.of(Arrays.asList(null, null)),
                    List.of(Arrays.asList("p", null), Arrays.asList("q", null)),
                    List.of(Arrays.asList(null, "x"), Arrays.asList("p", "y"), Arrays.asList(null, "z")));
            for (List<String> node : nodes) {
                Long since = until == 0 && !(counted && flow) ? null : Long.valueOf(until - length);
                var claim = new FleetStatement(
                        until + choices.of(0, 0, 4, 15), node.get(0), node.get(1), since, until, null);
                List<FleetLine> within = truth.stream()
                        .filter(line -> !line.key.equals("w") && claim.covers(line.key, line.time))
                        .toList();
                if (!choices.oneIn(25) && (counted || within.stream().noneMatch(line -> line.damage == Damage.LOST))) {
                    statements.add(new FleetStatement(
                            claim.time,
                            claim.group,
                            claim.key,
                            since,
                            until,
                            counted ? Long.valueOf(within.size()) : null));
                }
            }
        }
        return statements;
    }

    /** The same where only the rows of a span were recorded, and only what is said of that span. */
    GeneratedFleet recordedWithin(Span span) {
        return new GeneratedFleet(
                name,
                leaves,
                period,
                tolerance,
                stampedAtEnd,
                numbered,
                slack,
                keepsSpoilt,
                truth,
                lines.stream().filter(line -> span.contains(line.time)).toList(),
                statements == null
                        ? null
                        : statements.stream()
                                .filter(said ->
                                        said.since != null && said.since >= span.start() && said.until <= span.end())
                                .toList(),
                statementsFlow);
    }

    boolean hasStrangers() {
        return lines.stream().anyMatch(line -> line.key.equals("w"));
    }

    boolean hasRepeatsOrStrangers() {
        return lines.stream().anyMatch(line -> line.key.equals("w") || !truth.contains(line))
                || lines.stream().distinct().count() < lines.size();
    }

    /** Rows of one time are paired by number, so the second of such a pair looks like a skip, and takes back what the first proved. */
    boolean wrapsWithinAMillisecond() {
        return numbered
                && lines.stream()
                        .filter(line -> line.number < MODULO / 2)
                        .anyMatch(first -> lines.stream()
                                .anyMatch(line -> line.key.equals(first.key)
                                        && line.time == first.time
                                        && line.number >= MODULO / 2));
    }

    /** Declares some fleets, and the table that random queries join them with. */
    static String declareAll(List<GeneratedFleet> fleets, Path folder, Function<GeneratedFleet, String> declaration) {
        StockWorkbench.write(folder.resolve("t.csv"), "k,g,v\nx,p,1\nz,q,4\nz,q,\nn,p,2\n");
        return fleets.stream()
                .map(declaration)
                .collect(joining("", "CREATE TABLE t (k STRING, g STRING, v BIGINT) WITH (path = 't.csv');\n", ""));
    }

    /** Writes what arrived and its evidence, and gives their declarations. */
    String declareArrived(Path folder) {
        String text = declare(folder, name, lines.stream().map(line -> line.text(true)), slack);
        if (period > 0) {
            text += "CREATE COMPLETENESS ON %s WITH (every = '%d ms', tolerance = '%d ms', stamped = '%s');\n"
                    .formatted(name, period, tolerance, stampedAtEnd ? "end" : "start");
        }
        if (numbered) {
            text += "CREATE COMPLETENESS ON %s WITH (sequence = 'seq', modulo = %d);\n".formatted(name, MODULO);
        }
        if (statements != null) {
            StockWorkbench.write(
                    folder.resolve(name + "_said.csv"),
                    statements.stream()
                            .map(each -> csv(each.time, each.group, each.key, each.since, each.until, each.count))
                            .collect(joining("", "ts,g,k,since,until,row_count\n", "")));
            text += """
                    CREATE %2$s %1$s_said (ts %3$s, g STRING, k STRING, since %3$s, until %3$s, row_count BIGINT) %4$s WITH (path = '%1$s_said.csv');
                    CREATE COMPLETENESS ON %1$s FROM %1$s_said;
                    """.formatted(
                            name,
                            statementsFlow ? "STREAM" : "TABLE",
                            "TIMESTAMP FORMAT 'epoch_ms'",
                            statementsFlow ? "ORDER BY ts" : "");
        }
        return text;
    }

    /** The same for what really happened within a span. */
    String declareTruth(Path folder, Span span) {
        return declare(
                folder,
                name + "_true",
                truth.stream().filter(line -> span.contains(line.time)).map(line -> line.text(false)),
                null);
    }

    private String declare(Path folder, String file, Stream<String> rows, Integer stated) {
        StockWorkbench.write(folder.resolve(file + ".csv"), rows.collect(joining("", "ts,k,v,seq\n", "")));
        StockWorkbench.write(
                folder.resolve(name + "_fleet.csv"),
                leaves.stream()
                        .map(leaf -> csv(ReferenceInterpreterInput.groupOf(leaf.key), leaf.key, leaf.since, leaf.until))
                        .collect(joining("", "g,k,since,until\n", "")));
        return """
                CREATE TABLE %1$s_fleet (g STRING, k STRING, since %2$s%6$s) WITH (path = '%1$s_fleet.csv');
                CREATE STREAM %1$s (ts %2$s, k STRING, v BIGINT, seq BIGINT) ORDER BY ts %3$s WITH (path = '%4$s.csv', on_error = '%5$s');
                CREATE HIERARCHY ON %1$s (g, k) FROM %1$s_fleet;
                """.formatted(
                name,
                "TIMESTAMP FORMAT 'epoch_ms'",
                stated == null ? "" : "SLACK " + stated + " ms",
                file,
                keepsSpoilt ? "null" : "drop",
                leaves.stream().allMatch(leaf -> leaf.until == null) ? "" : ", until TIMESTAMP FORMAT 'epoch_ms'");
    }

    private static String csv(Object... cells) {
        return Stream.of(cells).map(cell -> Objects.toString(cell, "")).collect(joining(",", "", "\n"));
    }
}

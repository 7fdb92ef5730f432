package weir.scripts.random;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weir.api.time.Span;

/**
 * A window in CQL, and what it means, worked out by brute force.
 *
 * @param steps of a stepped window, those that hold rows, in order
 * @param edges of a timed one, the start and end of every window near the data
 * @param contents of a continuous one, given the rows up to an instant, those that stand at it
 */
record RandomWindow(
        String sql,
        Function<List<ReferenceInterpreterRow>, List<WindowContents>> steps,
        List<Span> edges,
        BiFunction<List<ReferenceInterpreterRow>, Long, List<ReferenceInterpreterRow>> contents) {
    static final long EARLIEST = -60;
    static final long LATEST = 500;

    record WindowContents(long time, long start, long end, Object partition, List<ReferenceInterpreterRow> rows) {}

    static RandomWindow random(SeededChoices choices) {
        return switch (choices.from(0, 2)) {
            case 0 -> timed(choices);
            case 1 -> byRows(choices);
            default -> continuous(choices);
        };
    }

    static RandomWindow timed(SeededChoices choices) {
        int slide = choices.of(4, 5, 10);
        int range = choices.of(slide, slide, 2 * slide, 7, 3);
        int offset = choices.oneIn(4) ? 3 : 0;
        int shift = choices.oneIn(4) ? 1 : 0;
        var edges = new ArrayList<Span>();
        String sql;
        if (choices.oneIn(6)) {
            sql = "[LANDMARK RESET 20 ms SLIDE %d ms]".formatted(slide);
            shift = 0;
            for (long end = EARLIEST; end < LATEST; end += slide) {
                edges.add(new Span(Math.floorDiv(end - 1, 20) * 20, end));
            }
        } else {
            sql = (range == slide
                            ? "[TUMBLE %d ms".formatted(range)
                            : "[RANGE %d ms SLIDE %d ms".formatted(range, slide))
                    + (offset == 0 ? "" : " OFFSET " + offset + " ms")
                    + (shift == 0 ? "]" : " CLOSED RIGHT]");
            for (long start = EARLIEST + offset + shift; start < LATEST; start += slide) {
                edges.add(new Span(start, start + range));
            }
        }
        int shown = shift;
        return new RandomWindow(
                sql,
                rows -> edges.stream()
                        .map(span -> new WindowContents(
                                span.end() - 1,
                                span.start() - shown,
                                span.end() - shown,
                                null,
                                rows.stream()
                                        .filter(row -> span.contains(row.time()))
                                        .toList()))
                        .filter(step -> !step.rows.isEmpty())
                        .toList(),
                edges,
                null);
    }

    static RandomWindow byRows(SeededChoices choices) {
        String partition = choices.of("k", "g", null);
        int count = choices.from(1, 4);
        int slide = choices.from(1, 3);
        return switch (choices.from(0, 3)) {
            case 0 -> session(choices, partition);
            case 1 ->
                afterRows(
                        "ROWS %d SLIDE %d".formatted(count, slide),
                        partition,
                        seen -> seen.size() % slide == 0 ? last(seen, count) : List.of());
            case 2 ->
                afterRows(
                        "LANDMARK RESET %d ROWS SLIDE %d ROWS".formatted(2 * slide, slide),
                        partition,
                        seen -> seen.size() % slide == 0 ? last(seen, (seen.size() - 1) % (2 * slide) + 1) : List.of());
            default ->
                afterRows("UNTIL v > 3", partition, seen -> {
                    IntPredicate ends = index ->
                            seen.get(index).get("v") != null && seen.get(index).number("v") > 3;
                    int start = IntStream.range(0, seen.size() - 1)
                                    .filter(ends)
                                    .max()
                                    .orElse(-1)
                            + 1;
                    return ends.test(seen.size() - 1) ? seen.subList(start, seen.size()) : List.of();
                });
        };
    }

    static RandomWindow session(SeededChoices choices, String partition) {
        int gap = choices.from(1, 6);
        return new RandomWindow(
                text("SESSION " + gap + " ms", partition),
                rows -> {
                    var sessions = new ArrayList<List<ReferenceInterpreterRow>>();
                    var open = new HashMap<Object, List<ReferenceInterpreterRow>>();
                    for (ReferenceInterpreterRow row : rows) {
                        List<ReferenceInterpreterRow> session = open.get(row.get(partition));
                        if (session == null
                                || row.time() - last(session, 1).get(0).time() >= gap) {
                            session = new ArrayList<>();
                            sessions.add(session);
                            open.put(row.get(partition), session);
                        }
                        session.add(row);
                    }
                    return sessions.stream()
                            .map(session -> step(session, partition, gap))
                            .sorted(Comparator.comparingLong(WindowContents::time))
                            .toList();
                },
                null,
                null);
    }

    /** @param stepOf given a partition's rows so far, those of the step that the last one ends, if any */
    private static RandomWindow afterRows(
            String sql, String partition, UnaryOperator<List<ReferenceInterpreterRow>> stepOf) {
        return new RandomWindow(
                text(sql, partition),
                rows -> IntStream.range(0, rows.size())
                        .mapToObj(index ->
                                stepOf.apply(samePartition(rows.subList(0, index + 1), rows.get(index), partition)))
                        .filter(held -> !held.isEmpty())
                        .map(held -> step(held, partition, 1))
                        .toList(),
                null,
                null);
    }

    private static WindowContents step(List<ReferenceInterpreterRow> rows, String partition, int afterLast) {
        long end = rows.get(rows.size() - 1).time() + afterLast;
        return new WindowContents(end - 1, rows.get(0).time(), end, rows.get(0).get(partition), rows);
    }

    static RandomWindow continuous(SeededChoices choices) {
        int size = choices.from(1, 8);
        String partition = choices.of("k", "g", null);
        return switch (choices.from(0, 5)) {
            case 0 ->
                new RandomWindow(
                        "[NOW]",
                        null,
                        null,
                        (rows, now) ->
                                rows.stream().filter(row -> row.time() == now).toList());
            case 1 -> new RandomWindow("[UNBOUNDED]", null, null, (rows, now) -> rows);
            case 2 ->
                new RandomWindow(
                        "[RANGE " + size + " ms]",
                        null,
                        null,
                        (rows, now) -> rows.stream()
                                .filter(row -> row.time() > now - size)
                                .toList());
            case 3 -> holding(text("ROWS " + size, partition), partition, (row, later) -> later.size() < size);
            case 4 ->
                holding(
                        "[LATEST BY k WHERE v > 1]",
                        "k",
                        (row, later) -> later.isEmpty() && row.get("v") != null && row.number("v") > 1);
            default ->
                holding(
                        text("RANGE 2 ON v", partition),
                        partition,
                        (row, later) -> row.get("v") != null
                                && later.stream()
                                        .allMatch(other -> other.get("v") == null
                                                || Math.abs(other.number("v") - row.number("v")) <= 2));
        };
    }

    /** @param stays whether a row still stands, given the later ones of its partition */
    private static RandomWindow holding(
            String sql, String partition, BiPredicate<ReferenceInterpreterRow, List<ReferenceInterpreterRow>> stays) {
        return new RandomWindow(
                sql,
                null,
                null,
                (rows, now) -> IntStream.range(0, rows.size())
                        .filter(index -> stays.test(
                                rows.get(index),
                                samePartition(rows.subList(index + 1, rows.size()), rows.get(index), partition)))
                        .mapToObj(rows::get)
                        .toList());
    }

    private static List<ReferenceInterpreterRow> samePartition(
            List<ReferenceInterpreterRow> rows, ReferenceInterpreterRow like, String partition) {
        return rows.stream()
                .filter(row -> Objects.equals(row.get(partition), like.get(partition)))
                .toList();
    }

    private static List<ReferenceInterpreterRow> last(List<ReferenceInterpreterRow> rows, int count) {
        return rows.subList(Math.max(0, rows.size() - count), rows.size());
    }

    private static String text(String window, String partition) {
        return "[" + (partition == null ? "" : "PARTITION BY " + partition + " ") + window + "]";
    }

    boolean isTimed() {
        return edges != null;
    }

    boolean isContinuous() {
        return contents != null;
    }

    /** The rows that stand at an instant. Of a stepped window, they are those of each partition's latest step. */
    List<ReferenceInterpreterRow> at(List<ReferenceInterpreterRow> rows, long now) {
        List<ReferenceInterpreterRow> soFar =
                rows.stream().filter(row -> row.time() <= now).toList();
        if (isContinuous()) {
            return contents.apply(soFar, now);
        }
        if (isTimed()) {
            Span latest = edges.stream()
                    .filter(span -> span.end() - 1 <= now)
                    .reduce((earlier, later) -> later)
                    .orElse(new Span(0, 0));
            return soFar.stream().filter(row -> latest.contains(row.time())).toList();
        }
        var latest = new HashMap<Object, List<ReferenceInterpreterRow>>();
        steps.apply(rows).stream()
                .filter(step -> step.time <= now)
                .forEach(step -> latest.put(step.partition, step.rows));
        return latest.values().stream().flatMap(List::stream).toList();
    }
}

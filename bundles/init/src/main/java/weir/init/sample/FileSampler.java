package weir.init.sample;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.problem.RunException;
import weir.api.syntax.CqlQuoting;

/** Reads an origin as text, and then again with the types that this suggests, until the reader agrees. */
public final class FileSampler {
    private static final int MOST_CELLS = 10_000_000;

    private final SampledFileGroup group;
    private final SampleQueryRunner runner;
    private final int mostRows;
    private final Map<String, String> options;
    private final List<String> doubts = new ArrayList<>();
    private final Set<String> markers = new TreeSet<>();

    private FileSampler(SampledFileGroup group, SampleQueryRunner runner) {
        this.group = group;
        this.runner = runner;
        mostRows = MOST_CELLS / group.headers().size();
        options = new LinkedHashMap<>(group.options());
        doubts.addAll(group.doubts());
    }

    /** @throws RunException if it cannot be read, or has no rows */
    public static FileSample of(SampledFileGroup group, SampleQueryRunner runner) {
        return new FileSampler(group, runner).sample();
    }

    private FileSample sample() {
        var namer = new HeaderToColumnNameConverter();
        List<DraftColumnDeclaration> plain = group.headers().stream()
                .map(header -> new DraftColumnDeclaration(
                        namer.ofHeader(header, group.headers()), Type.STRING, List.of(header), null))
                .toList();
        List<SampleColumn> raw = read(plain);
        int size = raw.get(0).values().size();
        if (size == 0) {
            throw new RunException(group.path() + ": has no rows to draw on");
        }
        List<RawTextColumn> texts = raw.stream()
                .map(column -> RawTextColumn.of(column.declared(), column.values()))
                .toList();
        var typed = new ArrayList<>(texts.stream().map(RawTextColumn::typed).toList());
        if (group.hasHeader()) {
            TimestampPartsCombiner.of(texts, namer).ifPresent(typed::add);
        }
        boolean isAssembled = typed.size() > texts.size();
        typed.stream()
                .filter(column -> column.clause() != null)
                .forEach(time -> doubts.add("The time is worked out from " + String.join(" and ", time.from()) + ", as "
                        + time.name() + " " + time.clause() + "."));
        if (group.paths().size() > 1) {
            typed.addAll(fileName(namer));
        }
        noteMarkers(texts);
        List<SampleColumn> sampleColumns = readSettlingMarks(typed, texts);
        List<DraftColumnDeclaration> agreed =
                sampleColumns.stream().map(column -> agreed(column, raw)).toList();
        if (markers.addAll(MissingValueSentinelNumbers.in(sampleColumns)) || !agreed.equals(typed)) {
            sampleColumns = read(agreed);
        }
        agreed.stream()
                .filter(column -> column.format() != null && column.format().matches("[dM][-/].*"))
                .forEach(
                        column -> doubts.add(
                                "No date of " + column.name()
                                        + " shows whether the day or the month comes first. Its FORMAT is the one under which they lie closer together."));
        if (!markers.isEmpty()) {
            options.put("nulls", String.join(", ", markers));
        }
        return new FileSample(
                group,
                options,
                sampleColumns,
                size,
                size < mostRows,
                hasLocalTimes(
                        texts, isAssembled && typed.get(texts.size()).from().size() > 1),
                doubts);
    }

    /** Where each logger has a file of its own, that is all that tells them apart. */
    private static List<DraftColumnDeclaration> fileName(HeaderToColumnNameConverter namer) {
        String path = namer.of("file_path");
        return List.of(
                DraftColumnDeclaration.computed(
                        namer.of("file"), Type.STRING, List.of(), "SPLIT_PART(" + path + ", '/', -1)"),
                new DraftColumnDeclaration(path, Type.STRING, List.of(), null, "STRING METADATA FROM 'path'"));
    }

    /** The option holds for every column, so a text that is a true value anywhere is no marker. */
    private void noteMarkers(List<RawTextColumn> texts) {
        Map<Boolean, Set<String>> byText = texts.stream()
                .collect(Collectors.partitioningBy(
                        column -> column.typed().type() == Type.STRING,
                        Collectors.flatMapping(
                                column -> column.counts().keySet().stream().filter(GuessedColumnType::isMarker),
                                Collectors.toSet())));
        markers.addAll(requireNonNull(byText.get(false)));
        markers.removeAll(requireNonNull(byText.get(true)));
    }

    private List<SampleColumn> readSettlingMarks(List<DraftColumnDeclaration> typed, List<RawTextColumn> texts) {
        try {
            return read(typed);
        } catch (RunException ambiguous) {
            Set<String> numbers = texts.stream()
                    .filter(column -> column.textPattern() == GuessedColumnType.NUMBER)
                    .map(column -> column.counts().keySet())
                    .filter(values -> values.stream().anyMatch(text -> text.matches("-?\\d{1,3}[.,]\\d{3}")))
                    .findFirst()
                    .orElseThrow(() -> ambiguous);
            String mark = numbers.stream().anyMatch(text -> text.contains(",")) ? "," : ".";
            // Fractions that all have three digits would hardly stand beside whole numbers in the hundreds.
            boolean groups = numbers.stream().anyMatch(text -> text.matches("-?\\d{3}"));
            options.put("decimal", groups == mark.equals(",") ? "." : ",");
            doubts.add("Nothing proves whether the mark in a number such as 1" + mark
                    + "234 is a decimal one or groups thousands. It was taken " + (groups ? "to group" : "as decimal")
                    + "; if not, change the option decimal.");
            return read(typed);
        }
    }

    /** A column that the reader cannot read is text after all. One with a rare fraction is a DOUBLE, and one with a few flaws keeps its rows. */
    private DraftColumnDeclaration agreed(SampleColumn column, List<SampleColumn> raw) {
        Column given = raw.stream()
                .filter(text -> text.name().equals(column.name()) && column.type() != Type.STRING)
                .map(SampleColumn::values)
                .findFirst()
                .orElse(null);
        if (given == null) {
            return column.declared();
        }
        Set<String> unread = IntStream.range(
                        0, Math.min(given.size(), column.values().size()))
                .filter(row -> column.values().isNull(row) && !given.isNull(row))
                .mapToObj(row -> String.valueOf(given.value(row)))
                .filter(text -> !markers.contains(text) && !GuessedColumnType.isNull(text))
                .collect(Collectors.toSet());
        if (column.distinct() == 0 && !unread.stream().allMatch(GuessedColumnType::isMarker)) {
            return column.declared().as(Type.STRING);
        }
        boolean widens = column.type() == Type.BIGINT && unread.stream().anyMatch(GuessedColumnType.NUMBER::fits);
        if (!(widens ? unread.stream().allMatch(GuessedColumnType.NUMBER::fits) : unread.isEmpty())) {
            options.put("on_error", "null");
        }
        return widens ? column.declared().as(Type.DOUBLE) : column.declared();
    }

    private static boolean hasLocalTimes(List<RawTextColumn> texts, boolean assembled) {
        return assembled
                || texts.stream()
                        .filter(column -> column.textPattern() == GuessedColumnType.TIME)
                        .flatMap(column -> column.counts().keySet().stream().limit(1))
                        .anyMatch(time -> !time.matches(".*:.*(Z|UTC|GMT|[-+]\\d\\d(:?\\d\\d)?)"));
    }

    /** As a stream, since a table would stop at a broken row. */
    private List<SampleColumn> read(List<DraftColumnDeclaration> columns) {
        var all = new LinkedHashMap<>(options);
        all.put("on_error", "null");
        if (!markers.isEmpty()) {
            all.put("nulls", String.join(", ", markers));
        }
        Batch rows = runner.rows(
                "CREATE STREAM sample (%s) WITH (%s); SELECT * FROM sample"
                        .formatted(
                                columns.stream()
                                        .map(column -> column.inCql(CqlQuoting.name(column.name())))
                                        .collect(Collectors.joining(", ")),
                                group.optionsInCql(all)),
                mostRows);
        return IntStream.range(0, columns.size())
                .mapToObj(index -> new SampleColumn(columns.get(index), rows.column(index)))
                .toList();
    }
}

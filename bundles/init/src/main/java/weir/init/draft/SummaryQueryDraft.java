package weir.init.draft;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.init.guess.GuessedReadingColumn;
import weir.init.guess.GuessedReportingPeriod;
import weir.init.guess.GuessedStream;
import weir.init.guess.ReadableNumberRounding;
import weir.init.guess.SampleRowsByDevice;
import weir.init.sample.HeaderToColumnNameConverter;
import weir.init.sample.SampleColumn;

/** A first query over a stream: its readings by window and by the top of its hierarchy, with how far each result can be trusted. */
final class SummaryQueryDraft {
    private static final int MOST_WINDOWS = 31;
    private static final int MOST_GROUPS = 100;
    private static final int MOST_MEASURES = 3;
    private static final List<Map.Entry<Long, String>> WINDOWS = List.of(
            Map.entry(ReadableNumberRounding.SECOND, "1 SECOND"),
            Map.entry(10 * ReadableNumberRounding.SECOND, "10 SECONDS"),
            Map.entry(ReadableNumberRounding.MINUTE, "1 MINUTE"),
            Map.entry(10 * ReadableNumberRounding.MINUTE, "10 MINUTES"),
            Map.entry(ReadableNumberRounding.HOUR, "1 HOUR"),
            Map.entry(ReadableNumberRounding.DAY, "1 DAY"),
            Map.entry(7 * ReadableNumberRounding.DAY, "1 WEEK"),
            Map.entry(30 * ReadableNumberRounding.DAY, "1 MONTH"));

    private SummaryQueryDraft() {}

    static String of(GuessedStream fleet, String stream, CqlScriptBuilder cql) {
        List<SampleColumn> groups = Stream.concat(
                        Stream.ofNullable(fleet.levels().title()), fleet.hierarchy().stream())
                .limit(1)
                .filter(column -> column.distinct() <= MOST_GROUPS)
                .toList();
        var namer = new HeaderToColumnNameConverter();
        fleet.sample().sampleColumns().forEach(column -> namer.of(column.name()));
        var figures = new StringJoiner(", ").add("COUNT(*) AS " + namer.of("reports"));
        fleet.measures().stream()
                .filter(GuessedReadingColumn::isTelling)
                .sorted(Comparator.comparing(measure -> measure.column().type() != Type.DOUBLE
                        && measure.column().distinct() < 20))
                .limit(MOST_MEASURES)
                .forEach(measure -> {
                    String name = measure.column().name();
                    figures.add((measure.addsUp() ? "SUM(%s) AS " : "ROUND(AVG(%s), 2) AS ").formatted(cql.name(name))
                            + namer.of((measure.addsUp() ? "total_" : "mean_") + name));
                });
        return """
SELECT window_start, %s
       %s,
       COMPLETENESS() AS %s, TRUNC(COVERAGE(), 3) AS %s%s
FROM %s [TUMBLE %s]
%sINCLUDE EMPTY;""".formatted(
                        groups.isEmpty() ? "" : cql.names(groups) + ",",
                        figures,
                        namer.of("status"),
                        namer.of("coverage"),
                        fleet.measures().isEmpty()
                                ? ""
                                : ", QUALITY(" + OntologyDraft.VERDICT + ") AS " + namer.of(OntologyDraft.VERDICT),
                        stream,
                        windowOf(fleet),
                        groups.isEmpty() ? "" : "GROUP BY " + cql.names(groups) + " ")
                .replace(" \n", "\n");
    }

    /** Long enough for a few rows of each device, and for a result that fits on some screens. */
    private static String windowOf(GuessedStream fleet) {
        SampleRowsByDevice rowsByDevice = fleet.key().rowsByDevice();
        long least = Math.max(
                (rowsByDevice.last() - rowsByDevice.first()) / MOST_WINDOWS,
                2 * fleet.timer().map(GuessedReportingPeriod::longest).orElse(1L));
        return fleet.countsTicks()
                ? Long.toString((long) Math.pow(10, Math.ceil(Math.log10((double) least))))
                : WINDOWS.stream()
                        .filter(window -> window.getKey() >= least)
                        .findFirst()
                        .orElse(WINDOWS.get(WINDOWS.size() - 1))
                        .getValue();
    }
}

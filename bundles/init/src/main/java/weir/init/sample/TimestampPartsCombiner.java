package weir.init.sample;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.data.Type;

/** Makes a time of what no one column holds in a spelling that Weir reads. */
final class TimestampPartsCombiner {
    private record TimePartColumn(String headers, String pattern) {}

    private static final TimePartColumn HOUR = new TimePartColumn("hour|hh|hr|stunde|heure|hora", "H");

    /** Months and minutes are both called mm, so each part takes the first such column that is left. */
    private static final List<TimePartColumn> PARTS = List.of(
            new TimePartColumn("year|yy|yyyy|yr|jahr|année|año", "yyyy"),
            new TimePartColumn("month|mm|mo|monat|mois|mes", "M"),
            new TimePartColumn("day|dd|dy|tag|jour|día", "d"),
            HOUR,
            new TimePartColumn("minute|mm|mn", "m"),
            new TimePartColumn("second|ss|sekunde", "s"));

    private static final int PARTS_OF_A_DATE = 3;
    private static final int SERIAL_OF_1970 = 25_569;

    private final List<RawTextColumn> columns;
    private final HeaderToColumnNameConverter namer;

    private TimestampPartsCombiner(List<RawTextColumn> columns, HeaderToColumnNameConverter namer) {
        this.columns = columns;
        this.namer = namer;
    }

    /** Empty if one column has the whole time, or none has any. */
    static Optional<DraftColumnDeclaration> of(List<RawTextColumn> columns, HeaderToColumnNameConverter namer) {
        var timeColumn = new TimestampPartsCombiner(columns, namer);
        boolean hasWholeTime = columns.stream()
                .anyMatch(column -> column.textPattern() != GuessedColumnType.DATE
                        && column.typed().type() == Type.TIMESTAMP
                        && column.counts().size() > 1);
        return timeColumn
                .first(GuessedColumnType.DATE)
                .flatMap(timeColumn::withClock)
                .or(() -> hasWholeTime
                        ? Optional.empty()
                        : timeColumn
                                .first(GuessedColumnType.DATE)
                                .map(timeColumn::withHour)
                                .orElseGet(() -> timeColumn.ofParts().or(timeColumn::ofCount)));
    }

    static boolean isCalendarPart(DraftColumnDeclaration column) {
        String name = column.name().replaceFirst("_\\d$", "");
        return name.matches("(?i)week|weekday|doy")
                || PARTS.stream().anyMatch(part -> name.matches("(?iu)" + part.headers));
    }

    private Optional<DraftColumnDeclaration> withClock(RawTextColumn date) {
        return first(GuessedColumnType.CLOCK)
                .map(clock -> new DraftColumnDeclaration(
                        namer.of("ts"),
                        Type.TIMESTAMP,
                        List.of(date.header(), clock.header()),
                        date.formatIfAmbiguous(
                                        " " + clock.counts().keySet().iterator().next())
                                .orElse(null)));
    }

    /** Hours are added, since some files count them from 1 to 24. */
    private Optional<DraftColumnDeclaration> withHour(RawTextColumn date) {
        return called(columns, HOUR).map(hour -> plusHours(date.cql(), hour, date));
    }

    private DraftColumnDeclaration plusHours(String day, RawTextColumn hour, RawTextColumn other) {
        return DraftColumnDeclaration.computed(
                namer.of("ts"),
                Type.TIMESTAMP,
                List.of(other.header(), hour.header()),
                "TIMESTAMPADD(HOUR, %s, %s)".formatted(hour.cql(), day));
    }

    private Optional<DraftColumnDeclaration> ofParts() {
        var left = new ArrayList<>(columns);
        var found = new ArrayList<RawTextColumn>();
        PARTS.stream()
                .map(part -> called(left, part))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .forEachOrdered(column -> {
                    left.remove(column);
                    found.add(column);
                });
        if (found.size() == PARTS_OF_A_DATE + 1
                && found.get(PARTS_OF_A_DATE).counts().containsKey("24")) {
            return Optional.of(plusHours(
                    found.stream()
                            .limit(PARTS_OF_A_DATE)
                            .map(RawTextColumn::cql)
                            .collect(Collectors.joining(", ", "MAKE_DATE(", ")")),
                    found.get(PARTS_OF_A_DATE),
                    found.get(0)));
        }
        return found.size() < PARTS_OF_A_DATE
                ? Optional.empty()
                : Optional.of(new DraftColumnDeclaration(
                        namer.of("ts"),
                        Type.TIMESTAMP,
                        found.stream().map(RawTextColumn::header).toList(),
                        PARTS.stream()
                                .limit(found.size())
                                .map(TimePartColumn::pattern)
                                .collect(Collectors.joining(" "))));
    }

    /** Microseconds or nanoseconds since 1970, a spreadsheet's days, or seconds with a fraction since any start. */
    private Optional<DraftColumnDeclaration> ofCount() {
        return columns.stream()
                .filter(column -> column.column().isCalled(RawTextColumn.TIME_WORDS))
                .flatMap(column -> {
                    String millis = column.mostly("[12]\\d{15}")
                            ? "DIV(%s, 1000)"
                            : column.mostly("[12]\\d{18}")
                                    ? "DIV(%s, 1000000)"
                                    : column.textPattern() == GuessedColumnType.NUMBER
                                                    && column.mostly("[345]\\d{4}([.,]\\d+)?")
                                            ? "1000 * CAST((%s - " + SERIAL_OF_1970 + ") * 86400 AS BIGINT)"
                                            : column.textPattern() == GuessedColumnType.NUMBER
                                                    ? "CAST(1000 * %s AS BIGINT)"
                                                    : null;
                    return Stream.ofNullable(millis)
                            .map(count -> DraftColumnDeclaration.computed(
                                    namer.of("ts"),
                                    Type.TIMESTAMP,
                                    List.of(column.header()),
                                    "CAST(" + count.formatted(column.cql()) + " AS TIMESTAMP)"));
                })
                .findFirst();
    }

    private Optional<RawTextColumn> first(GuessedColumnType textPattern) {
        return columns.stream()
                .filter(column -> column.textPattern() == textPattern)
                .max(Comparator.comparing(column -> column.counts().size() > 1));
    }

    private static Optional<RawTextColumn> called(List<RawTextColumn> columns, TimePartColumn part) {
        return columns.stream()
                .filter(column -> column.textPattern() == GuessedColumnType.WHOLE
                        && column.header().matches("(?iu)" + part.headers))
                .findFirst();
    }
}

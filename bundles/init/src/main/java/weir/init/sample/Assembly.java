package weir.init.sample;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.data.Type;

/** Makes a time of what no one column holds in a spelling that Weir reads. */
final class Assembly {
    private record Part(String headers, String pattern) {}

    private static final Part HOUR = new Part("hour|hh|hr|stunde|heure|hora", "H");

    /** Months and minutes are both called mm, so each part takes the first such column that is left. */
    private static final List<Part> PARTS = List.of(
            new Part("year|yy|yyyy|yr|jahr|année|año", "yyyy"),
            new Part("month|mm|mo|monat|mois|mes", "M"),
            new Part("day|dd|dy|tag|jour|día", "d"),
            HOUR,
            new Part("minute|mm|mn", "m"),
            new Part("second|ss|sekunde", "s"));

    private static final int PARTS_OF_A_DATE = 3;
    private static final int SERIAL_OF_1970 = 25_569;

    private final List<Texts> columns;
    private final Naming naming;

    private Assembly(List<Texts> columns, Naming naming) {
        this.columns = columns;
        this.naming = naming;
    }

    /** Empty if one column has the whole time, or none has any. */
    static Optional<Declared> of(List<Texts> columns, Naming naming) {
        var assembly = new Assembly(columns, naming);
        boolean hasWholeTime = columns.stream()
                .anyMatch(column -> column.spelling() != Spelling.DATE
                        && column.typed().type() == Type.TIMESTAMP
                        && column.counts().size() > 1);
        return assembly.first(Spelling.DATE)
                .flatMap(assembly::withClock)
                .or(() -> hasWholeTime
                        ? Optional.empty()
                        : assembly.first(Spelling.DATE)
                                .map(assembly::withHour)
                                .orElseGet(() -> assembly.ofParts().or(assembly::ofCount)));
    }

    static boolean isCalendarPart(Declared column) {
        String name = column.name().replaceFirst("_\\d$", "");
        return name.matches("(?i)week|weekday|doy")
                || PARTS.stream().anyMatch(part -> name.matches("(?iu)" + part.headers));
    }

    private Optional<Declared> withClock(Texts date) {
        return first(Spelling.CLOCK)
                .map(clock -> new Declared(
                        naming.of("ts"),
                        Type.TIMESTAMP,
                        List.of(date.header(), clock.header()),
                        date.formatIfAmbiguous(
                                        " " + clock.counts().keySet().iterator().next())
                                .orElse(null)));
    }

    /** Hours are added, since some files count them from 1 to 24. */
    private Optional<Declared> withHour(Texts date) {
        return called(columns, HOUR).map(hour -> plusHours(date.cql(), hour, date));
    }

    private Declared plusHours(String day, Texts hour, Texts other) {
        return Declared.computed(
                naming.of("ts"),
                Type.TIMESTAMP,
                List.of(other.header(), hour.header()),
                "TIMESTAMPADD(HOUR, %s, %s)".formatted(hour.cql(), day));
    }

    private Optional<Declared> ofParts() {
        var left = new ArrayList<>(columns);
        var found = new ArrayList<Texts>();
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
                            .map(Texts::cql)
                            .collect(Collectors.joining(", ", "MAKE_DATE(", ")")),
                    found.get(PARTS_OF_A_DATE),
                    found.get(0)));
        }
        return found.size() < PARTS_OF_A_DATE
                ? Optional.empty()
                : Optional.of(new Declared(
                        naming.of("ts"),
                        Type.TIMESTAMP,
                        found.stream().map(Texts::header).toList(),
                        PARTS.stream().limit(found.size()).map(Part::pattern).collect(Collectors.joining(" "))));
    }

    /** Microseconds or nanoseconds since 1970, a spreadsheet's days, or seconds with a fraction since any start. */
    private Optional<Declared> ofCount() {
        return columns.stream()
                .filter(column -> column.column().isCalled(Texts.TIME_WORDS))
                .flatMap(column -> {
                    String millis = column.mostly("[12]\\d{15}")
                            ? "DIV(%s, 1000)"
                            : column.mostly("[12]\\d{18}")
                                    ? "DIV(%s, 1000000)"
                                    : column.spelling() == Spelling.NUMBER && column.mostly("[345]\\d{4}([.,]\\d+)?")
                                            ? "1000 * CAST((%s - " + SERIAL_OF_1970 + ") * 86400 AS BIGINT)"
                                            : column.spelling() == Spelling.NUMBER ? "CAST(1000 * %s AS BIGINT)" : null;
                    return Stream.ofNullable(millis)
                            .map(count -> Declared.computed(
                                    naming.of("ts"),
                                    Type.TIMESTAMP,
                                    List.of(column.header()),
                                    "CAST(" + count.formatted(column.cql()) + " AS TIMESTAMP)"));
                })
                .findFirst();
    }

    private Optional<Texts> first(Spelling spelling) {
        return columns.stream()
                .filter(column -> column.spelling() == spelling)
                .max(Comparator.comparing(column -> column.counts().size() > 1));
    }

    private static Optional<Texts> called(List<Texts> columns, Part part) {
        return columns.stream()
                .filter(column ->
                        column.spelling() == Spelling.WHOLE && column.header().matches("(?iu)" + part.headers))
                .findFirst();
    }
}

package weir.init.sample;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import weir.api.data.Type;

/** Puts together a time that a file spreads over several columns. */
final class Assembly {
    private record Part(String headers, String pattern) {}

    /** Months and minutes are both called mm, so each part takes the first such column that is left. */
    private static final List<Part> PARTS = List.of(
            new Part("year|yy|yyyy|yr", "yyyy"),
            new Part("month|mm|mo", "M"),
            new Part("day|dd|dy", "d"),
            new Part("hour|hh|hr", "H"),
            new Part("minute|min|mm|mn", "m"),
            new Part("second|sec|ss", "s"));

    private static final int PARTS_OF_A_DATE = 3;

    private Assembly() {}

    /** Empty if one column has the whole time, or none has any. */
    static Optional<Declared> of(List<Texts> columns, Naming naming) {
        if (columns.stream()
                .anyMatch(column ->
                        column.spelling() != Spelling.DATE && column.typed().type() == Type.TIMESTAMP)) {
            return Optional.empty();
        }
        Texts date = first(columns, Spelling.DATE).orElse(null);
        if (date == null) {
            return ofParts(columns, naming);
        }
        Texts clock = first(columns, Spelling.CLOCK).orElse(null);
        if (clock != null) {
            String format = date.formatIfAmbiguous(
                            " " + clock.counts().keySet().iterator().next())
                    .orElse(null);
            return Optional.of(
                    new Declared(naming.of("ts"), Type.TIMESTAMP, List.of(date.header(), clock.header()), format));
        }
        return called(columns, PARTS.get(PARTS_OF_A_DATE))
                .filter(hour -> date.counts().keySet().iterator().next().matches("\\d{4}-.*"))
                .map(hour -> new Declared(
                        naming.of("ts"), Type.TIMESTAMP, List.of(date.header(), hour.header()), "yyyy-M-d H"));
    }

    private static Optional<Declared> ofParts(List<Texts> columns, Naming naming) {
        var left = new ArrayList<>(columns);
        var headers = new ArrayList<String>();
        var format = new StringJoiner(" ");
        for (Part part : PARTS) {
            Texts column = called(left, part).orElse(null);
            if (column == null) {
                break;
            }
            left.remove(column);
            headers.add(column.header());
            format.add(part.pattern);
        }
        return headers.size() < PARTS_OF_A_DATE
                ? Optional.empty()
                : Optional.of(new Declared(naming.of("ts"), Type.TIMESTAMP, headers, format.toString()));
    }

    private static Optional<Texts> first(List<Texts> columns, Spelling spelling) {
        return columns.stream().filter(column -> column.spelling() == spelling).findFirst();
    }

    private static Optional<Texts> called(List<Texts> columns, Part part) {
        return columns.stream()
                .filter(column ->
                        column.spelling() == Spelling.WHOLE && column.header().matches("(?i)" + part.headers))
                .findFirst();
    }
}

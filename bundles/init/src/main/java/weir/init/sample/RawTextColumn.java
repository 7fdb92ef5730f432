package weir.init.sample;

import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.syntax.CqlQuoting;

/** A column that has been read as text. */
record RawTextColumn(DraftColumnDeclaration column, Map<String, Long> counts, GuessedColumnType textPattern) {
    static final String TIME_WORDS = "t|ts|time|timestamp|date|datetime|epoch|millis|at|zeit|datum|fecha|tick|ticks";
    private static final Pattern DAY_AND_MONTH =
            Pattern.compile("(\\d{1,2})([-/])(\\d{1,2})\\2(\\d{4}|\\d\\d)(?!\\d)(.*)");

    /** So many values, spread over the file, tell its spelling. */
    private static final int LOOKS = 20_000;

    static RawTextColumn of(DraftColumnDeclaration column, Column values) {
        var counts = new LinkedHashMap<String, Long>();
        // An odd stride meets every device of a small fleet.
        for (int row = 0; row < values.size(); row += values.size() / LOOKS | 1) {
            if (values.value(row) instanceof String text) {
                counts.merge(text, 1L, Long::sum);
            }
        }
        return new RawTextColumn(column, counts, GuessedColumnType.of(counts));
    }

    String header() {
        return column.from().get(0);
    }

    /** Its name in an expression. */
    String cql() {
        return CqlQuoting.name(column.name());
    }

    /** The column with the type that its texts suggest. */
    DraftColumnDeclaration typed() {
        return switch (textPattern) {
            case DATE, TIME ->
                new DraftColumnDeclaration(
                        column.name(),
                        Type.TIMESTAMP,
                        column.from(),
                        formatIfAmbiguous("").orElse(null));
            case WHOLE, NUMBER -> typedAsNumber();
            case TRUTH -> column.as(Type.BOOLEAN);
            case MONTH -> new DraftColumnDeclaration(column.name(), Type.TIMESTAMP, column.from(), "yyyy-MM");
            case CLOCK, TEXT -> column;
        };
    }

    private DraftColumnDeclaration typedAsNumber() {
        if (column.isCalled(TIME_WORDS)) {
            // Ten digits that are all dates and hours are hardly seconds since 1970.
            String format = mostly("(19|20)\\d\\d(0\\d|1[012])[0-3]\\d([012]\\d([0-5]\\d){0,2})?")
                    ? "yyyyMMddHHmmss"
                            .substring(
                                    0,
                                    counts.keySet().stream()
                                            .mapToInt(String::length)
                                            .map(length -> Math.min(length, 14))
                                            .max()
                                            .orElse(8))
                    : mostly("[12]\\d{9}([.,]\\d+)?") ? "epoch_s" : mostly("[12]\\d{12}") ? "epoch_ms" : null;
            if (format != null) {
                return new DraftColumnDeclaration(column.name(), Type.TIMESTAMP, column.from(), format);
            }
            if (mostly("[12]\\d{18}")) {
                return column.as(Type.BIGINT);
            }
        }
        boolean isLabel = column.isCalled("id|eui|serial|code|imei|zip|plz")
                || (counts.keySet().stream().anyMatch(text -> text.matches("0\\d+|\\d{19,}"))
                        && !TimestampPartsCombiner.isCalendarPart(column));
        return isLabel ? column : column.as(textPattern == GuessedColumnType.WHOLE ? Type.BIGINT : Type.DOUBLE);
    }

    boolean mostly(String pattern) {
        return counts.keySet().stream()
                        .filter(Pattern.compile(pattern).asMatchPredicate())
                        .count()
                > (1 - GuessedColumnType.MOST_FLAWS) * counts.size();
    }

    /**
     * Where no date shows whether its day or its month comes first, the reading under which they lie closer together.
     *
     * @param clock a sample of the time of day that another column adds, with its space, or else empty
     */
    Optional<String> formatIfAmbiguous(String clock) {
        List<MatchResult> dates = counts.keySet().stream()
                .map(DAY_AND_MONTH::matcher)
                .filter(Matcher::matches)
                .map(Matcher::toMatchResult)
                .toList();
        if (dates.isEmpty() || dates.stream().anyMatch(date -> part(date, 1) > 12 || part(date, 3) > 12)) {
            return Optional.empty();
        }
        List<MatchResult> byLength = dates.stream()
                .sorted(Comparator.comparingInt(date -> date.group(5).length()))
                .toList();
        MatchResult first = byLength.get(0);
        String fullest = byLength.get(dates.size() - 1).group(5);
        String order = spanOf(dates, 1, 3) <= spanOf(dates, 3, 1) ? "d/M/" : "M/d/";
        return Optional.of(order.replace("/", first.group(2))
                + "y".repeat(first.group(4).length())
                + (clock.isEmpty() && first.group(5).isEmpty() != fullest.isEmpty()
                        ? "[" + clockPattern(fullest) + "]"
                        : clockPattern(fullest + clock)));
    }

    private static String clockPattern(String sample) {
        String plain = sample.replaceFirst("\\d+:\\d\\d", "H:mm").replaceFirst("mm:\\d\\d", "mm:ss");
        return plain.matches(".*[AaPp][Mm]") ? plain.replace('H', 'h').replaceFirst("..$", "a") : plain;
    }

    private static int spanOf(List<MatchResult> dates, int day, int month) {
        IntSummaryStatistics days = dates.stream()
                .mapToInt(date -> (part(date, 4) * 12 + part(date, month)) * 31 + part(date, day))
                .summaryStatistics();
        return days.getMax() - days.getMin();
    }

    private static int part(MatchResult date, int group) {
        return Integer.parseInt(date.group(group));
    }
}

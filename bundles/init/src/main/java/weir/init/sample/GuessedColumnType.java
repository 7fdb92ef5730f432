package weir.init.sample;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What a column's texts look like. The reader has the last word. */
enum GuessedColumnType {
    CLOCK("\\d{1,2}:\\d\\d(:\\d\\d([.,]\\d+)?)?( ?[AaPp][Mm])?"),
    DATE(
            "\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}|\\d{1,2}[-. ]+\\p{L}{3,9}[-. ]+\\d{2,4}|\\p{L}{3,9}\\.? \\d{1,2},? \\d{4}"),
    TIME(
            "(\\p{L}{3,9},? )?(\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}|\\d{1,2}[-. ]+\\p{L}{3,9}[-. ]+\\d{2,4}|\\p{L}{3,9}\\.? \\d{1,2},? \\d{4})[T ,_]+\\d.*|\\d{8}T\\d{4}.*"),
    MONTH("(19|20)\\d\\d-(0\\d|1[012])"),
    WHOLE("[-+]?\\d{1,18}"),
    NUMBER("[-+−]?([\\d.,'’ \\u00A0\\u202F]{0,30}\\d\\.?([eE][-+]?\\d+)?|(?i:inf|infinity))"),
    TRUTH("(?i)true|false|yes|no"),
    TEXT("(?s).*");

    /** Those that Weir takes for NULL by itself. */
    private static final Pattern NULL = Pattern.compile("(?i)NA|N/A|null");

    private static final Pattern MARKER = Pattern.compile(
            "(?i)-+|[?.*]|M+|nan|none|nil|n\\.a\\.?|#N/A|#NV|missing|unavailable|unknown|offline|no ?data|err(or)?|\\\\N");

    /** So few cells may be of another kind. */
    static final double MOST_FLAWS = 0.02;

    private final Pattern pattern;

    GuessedColumnType(String pattern) {
        this.pattern = Pattern.compile(pattern);
    }

    /** @param counts how often each text comes */
    static GuessedColumnType of(Map<String, Long> counts) {
        List<Map.Entry<String, Long>> values = counts.entrySet().stream()
                .filter(text -> !isNull(text.getKey()) && !isMarker(text.getKey()))
                .toList();
        long all = values.stream().mapToLong(Map.Entry::getValue).sum();
        for (GuessedColumnType textPattern : values()) {
            long others = values.stream()
                    .filter(text -> !textPattern.fits(text.getKey()))
                    .mapToLong(Map.Entry::getValue)
                    .sum();
            boolean hidesFraction = textPattern == WHOLE
                    && values.stream().anyMatch(text -> !WHOLE.fits(text.getKey()) && NUMBER.fits(text.getKey()));
            if (all > 0 && others <= MOST_FLAWS * (double) all && !hidesFraction) {
                return textPattern;
            }
        }
        return counts.isEmpty() ? TEXT : NUMBER;
    }

    static boolean isNull(String text) {
        return NULL.matcher(text).matches();
    }

    static boolean isMarker(String text) {
        return MARKER.matcher(text).matches();
    }

    /** A spreadsheet writes midnight as its date alone. */
    boolean fits(String text) {
        return pattern.matcher(text).matches() || (this == TIME && DATE.fits(text));
    }
}

package weir.formats.time;

import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The names of months and weekdays in western European languages, in lower case, whole or cut short. */
final class MonthAndWeekdayNames {
    private static final int SHORTEST = 3;
    private static final Map<String, Integer> MONTHS = new HashMap<>(Map.of("mrz", 3));
    private static final Set<String> WEEKDAYS = new HashSet<>();

    static {
        for (String language : List.of("en", "de", "fr", "es", "it", "nl", "pt")) {
            Locale locale = Locale.forLanguageTag(language);
            for (Month month : Month.values()) {
                for (String name : beginnings(month.getDisplayName(TextStyle.FULL, locale))) {
                    MONTHS.merge(name, month.getValue(), (one, other) -> one.equals(other) ? one : -1);
                }
            }
            for (DayOfWeek day : DayOfWeek.values()) {
                WEEKDAYS.addAll(beginnings(day.getDisplayName(TextStyle.FULL, locale)));
            }
        }
    }

    private MonthAndWeekdayNames() {}

    /** From 1, or -1 if the word names no month or could name two. */
    static int month(String word) {
        return MONTHS.getOrDefault(word, -1);
    }

    static boolean isWeekday(String word) {
        return WEEKDAYS.contains(word) && !MONTHS.containsKey(word);
    }

    private static List<String> beginnings(String name) {
        return IntStream.rangeClosed(SHORTEST, name.length())
                .mapToObj(length -> name.substring(0, length).toLowerCase(Locale.ROOT))
                .toList();
    }
}

package weir.functions.time;

import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.plan.Expression;
import weir.functions.kernel.ConstantArguments;

/** A template of TO_CHAR, in PostgreSQL's notation. A letter that is neither in a field nor in double quotes is refused. */
final class ToCharTemplate {
    private static final Pattern PIECE = Pattern.compile(
            "\"(?<quoted>[^\"]*+)\"|(?<plain>[^A-Z\"]++)|(?<tight>FM)?"
                    + "(?<field>YYYY|YY|IYYY|IW|ID|Q|MONTH|MON|MM|MI|MS|DAY|DY|DDD|DD|D|HH24|HH12|HH|SSSSS?|SS|US|AM|PM|WW|W|CC|J|OF)",
            Pattern.CASE_INSENSITIVE);

    private static final Map<String, String> PATTERN_LETTERS = Map.ofEntries(
            Map.entry("YYYY", "yyyy"),
            Map.entry("YY", "yy"),
            Map.entry("MONTH", "MMMM"),
            Map.entry("MON", "MMM"),
            Map.entry("MM", "MM"),
            Map.entry("DDD", "DDD"),
            Map.entry("DD", "dd"),
            Map.entry("DAY", "EEEE"),
            Map.entry("DY", "EEE"),
            Map.entry("HH24", "HH"),
            Map.entry("HH12", "hh"),
            Map.entry("HH", "hh"),
            Map.entry("MI", "mm"),
            Map.entry("SS", "ss"),
            Map.entry("MS", "SSS"),
            Map.entry("US", "SSSSSS"),
            Map.entry("AM", "a"),
            Map.entry("PM", "a"));

    /** The letters of Wednesday and of September. */
    private static final int LONGEST_NAME = 9;

    private final List<Function<ZonedDateTime, String>> pieces = new ArrayList<>();
    private final String unread;

    ToCharTemplate(String template) {
        Matcher piece = PIECE.matcher(template);
        while (piece.lookingAt()) {
            String field = piece.group("field");
            if (field == null) {
                String text = Objects.requireNonNullElse(piece.group("quoted"), piece.group());
                pieces.add(time -> text);
            } else {
                pieces.add(field(field, piece.group("tight") == null));
            }
            piece.region(piece.end(), template.length());
        }
        unread = template.substring(piece.regionStart());
    }

    static Optional<String> objection(Expression argument) {
        String example = "such as 'YYYY-MM-DD HH24:MI:SS'";
        Optional<String> template = ConstantArguments.textOf(argument);
        if (template.isEmpty()) {
            return Optional.of("the template must be a constant, " + example);
        }
        if (template.get().matches("(?si).*HH(24|12)?:MM.*")) {
            return Optional.of("MM is the month, and MI the minute; write a template " + example);
        }
        return Optional.of(new ToCharTemplate(template.get()).unread)
                .filter(rest -> !rest.isEmpty())
                .map(rest -> "the template has no known field at '" + rest + "'; write one " + example
                        + ", with other letters in double quotes");
    }

    /** The {@code java.time} pattern that reads what a template spells, if there is one. Numbers need no leading zeros. */
    static Optional<String> asPattern(String template) {
        var pattern = new StringBuilder();
        var seen = new HashSet<Character>();
        Matcher piece = PIECE.matcher(template);
        for (int at = 0; at < template.length(); at = piece.end()) {
            if (!piece.region(at, template.length()).lookingAt()) {
                return Optional.empty();
            }
            String field = piece.group("field");
            if (field == null) {
                String text = Objects.requireNonNullElse(piece.group("quoted"), piece.group());
                pattern.append(text.isEmpty() ? "" : "'" + text.replace("'", "''") + "'");
                continue;
            }
            String letters = PATTERN_LETTERS.get(field.toUpperCase(Locale.ROOT));
            if (letters == null || !seen.add(letters.charAt(0))) {
                return Optional.empty();
            }
            boolean standsAlone = (at == 0 || !Character.isLetterOrDigit(template.charAt(at - 1)))
                    && (piece.end() == template.length() || !Character.isLetter(template.charAt(piece.end())));
            pattern.append(standsAlone && letters.matches("MM|dd|HH|hh|mm|ss") ? letters.substring(1) : letters);
        }
        return Optional.of(pattern.toString());
    }

    String format(ZonedDateTime time) {
        var text = new StringBuilder();
        for (Function<ZonedDateTime, String> piece : pieces) {
            text.append(piece.apply(time));
        }
        return text.toString();
    }

    private static Function<ZonedDateTime, String> field(String typed, boolean padded) {
        String field = typed.toUpperCase(Locale.ROOT);
        TextStyle style = field.equals("MONTH") || field.equals("DAY") ? TextStyle.FULL : TextStyle.SHORT;
        int width = padded && style == TextStyle.FULL ? LONGEST_NAME : 0;
        return switch (field) {
            case "MONTH", "MON" -> time -> word(time.getMonth().getDisplayName(style, Locale.US), typed, width);
            case "DAY", "DY" -> time -> word(time.getDayOfWeek().getDisplayName(style, Locale.US), typed, width);
            case "AM", "PM" -> time -> word(time.getHour() < 12 ? "AM" : "PM", typed, 0);
            case "OF" -> time -> time.getOffset().getId().replace("Z", "+00").replaceFirst(":00$", "");
            default -> time -> number(field, time, padded);
        };
    }

    /** A word in the letter case in which its field was typed. */
    private static String word(String word, String typed, int width) {
        String cased = Character.isLowerCase(typed.charAt(0))
                ? word.toLowerCase(Locale.ROOT)
                : Character.isUpperCase(typed.charAt(1)) ? word.toUpperCase(Locale.ROOT) : word;
        return cased + " ".repeat(Math.max(0, width - cased.length()));
    }

    private static String number(String field, ZonedDateTime time, boolean padded) {
        int value = switch (field) {
            case "YYYY" -> time.getYear();
            case "YY" -> time.getYear() % 100;
            case "IYYY" -> time.get(IsoFields.WEEK_BASED_YEAR);
            case "IW" -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "ID" -> time.getDayOfWeek().getValue();
            case "Q" -> time.get(IsoFields.QUARTER_OF_YEAR);
            case "MM" -> time.getMonthValue();
            case "DDD" -> time.getDayOfYear();
            case "DD" -> time.getDayOfMonth();
            case "D" -> time.getDayOfWeek().getValue() % 7 + 1;
            case "HH24" -> time.getHour();
            case "HH12", "HH" -> (time.getHour() + 11) % 12 + 1;
            case "MI" -> time.getMinute();
            case "SS" -> time.getSecond();
            case "MS" -> time.getNano() / 1_000_000;
            case "US" -> time.getNano() / 1_000;
            case "SSSS", "SSSSS" -> time.toLocalTime().toSecondOfDay();
            case "WW" -> (time.getDayOfYear() + 6) / 7;
            case "W" -> (time.getDayOfMonth() + 6) / 7;
            case "CC" -> Math.floorDiv(time.getYear() + 99, 100);
            case "J" -> (int) time.getLong(JulianFields.JULIAN_DAY);
            default -> throw new IllegalArgumentException(field);
        };
        int width = switch (field) {
            case "YYYY", "IYYY" -> padded ? 4 : 1;
            case "DDD" -> padded ? 3 : 1;
            case "MS" -> 3;
            case "US" -> 6;
            case "ID", "Q", "D", "W", "SSSS", "SSSSS" -> 1;
            default -> padded ? 2 : 1;
        };
        String digits = Integer.toString(Math.abs(value));
        return (value < 0 ? "-" : "") + "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}

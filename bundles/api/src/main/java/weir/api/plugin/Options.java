package weir.api.plugin;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/**
 * The texts of a {@code WITH (...)} list or of the settings, read by their {@link Parameter}s. Keys ignore letter case.
 * A getter gives the parameter's fallback where no value was given, and throws a placed {@link ScriptException} where
 * there is neither, or the value is of the wrong kind.
 *
 * @param place where to report what is missing
 */
public record Options(List<Entry> entries, Place place) {
    public static final Options NONE = new Options(List.of(), Place.NOWHERE);

    private static final Pattern SIZE = Pattern.compile("(\\d{1,9}) ?([KMG]?)B?", Pattern.CASE_INSENSITIVE);

    /** One {@code key = value}. The value is text, whether or not it was quoted. */
    public record Entry(String key, Place keyPlace, String value, Place valuePlace) {}

    public Options {
        entries = List.copyOf(entries);
    }

    public static Options of(Map<String, String> values) {
        Options options = NONE;
        for (var value : new TreeMap<>(values).entrySet()) {
            options = options.with(new Entry(value.getKey(), Place.NOWHERE, value.getValue(), Place.NOWHERE));
        }
        return options;
    }

    /** These options with one added or replaced. */
    public Options with(Entry entry) {
        Stream<Entry> others = entries.stream().filter(other -> !other.key.equalsIgnoreCase(entry.key));
        return new Options(Stream.concat(others, Stream.of(entry)).toList(), place);
    }

    /** The values by their keys in lower case, without their places. */
    public Map<String, String> toMap() {
        var values = new TreeMap<String, String>();
        entries.forEach(entry -> values.put(entry.key.toLowerCase(Locale.ROOT), entry.value));
        return values;
    }

    public Optional<Entry> find(String key) {
        return entries.stream().filter(entry -> entry.key.equalsIgnoreCase(key)).findFirst();
    }

    /** Whether a value was given. */
    public boolean has(Parameter parameter) {
        return find(parameter.name()).isPresent();
    }

    public Place placeOf(Parameter parameter) {
        return find(parameter.name()).map(Entry::valuePlace).orElse(place);
    }

    /** The text; for a choice, in lower case. */
    public String text(Parameter parameter) {
        String text = find(parameter.name()).map(Entry::value).orElse(parameter.fallback());
        if (text == null) {
            throw new ScriptException(place, "the option " + parameter.name() + " is missing: " + parameter.help());
        }
        if (parameter.choices().isEmpty()) {
            return text;
        }
        if (!parameter.choices().contains(text.toLowerCase(Locale.ROOT))) {
            throw ScriptException.unknown(placeOf(parameter), parameter.name(), text, parameter.choices());
        }
        return text.toLowerCase(Locale.ROOT);
    }

    /** The parts between commas, stripped; none if there is no value. */
    public List<String> list(Parameter parameter) {
        if (!has(parameter) && parameter.fallback() == null) {
            return List.of();
        }
        return Arrays.stream(text(parameter).split(",", -1))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList();
    }

    public boolean flag(Parameter parameter) {
        return switch (text(parameter).toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes" -> true;
            case "false", "off", "no" -> false;
            default -> throw wrong(parameter, "true or false");
        };
    }

    public long integer(Parameter parameter) {
        try {
            return Long.parseLong(text(parameter).strip());
        } catch (NumberFormatException notANumber) {
            throw wrong(parameter, "a whole number");
        }
    }

    public double number(Parameter parameter) {
        try {
            return new BigDecimal(text(parameter).strip()).doubleValue();
        } catch (NumberFormatException notANumber) {
            throw wrong(parameter, "a number");
        }
    }

    /** A duration that is not negative. */
    public TimeAmount duration(Parameter parameter) {
        return TimeAmount.parse(text(parameter))
                .filter(duration -> duration.amount() >= 0)
                .orElseThrow(() -> wrong(parameter, "a duration, such as '15 minutes' or '500 ms'"));
    }

    /** A number of bytes. */
    public long size(Parameter parameter) {
        Matcher size = SIZE.matcher(text(parameter).strip());
        if (!size.matches()) {
            throw wrong(parameter, "a size, such as '64 MB'");
        }
        int power = size.group(2).isEmpty() ? 0 : "KMG".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
        return Long.parseLong(size.group(1)) << (10 * power);
    }

    /** The error for a value that is not what it must be, such as "at least 1". */
    public ScriptException wrong(Parameter parameter, String mustBe) {
        return new ScriptException(
                placeOf(parameter), parameter.name() + " must be " + mustBe + ", not '" + text(parameter) + "'");
    }

    /** Refuses an unknown key. */
    public void checkKeys(List<Parameter> parameters) {
        for (Entry entry : entries) {
            if (parameters.stream().noneMatch(parameter -> parameter.matches(entry.key))) {
                throw ScriptException.unknown(
                        entry.keyPlace,
                        "option",
                        entry.key,
                        parameters.stream().map(Parameter::name).toList());
            }
        }
    }

    /** Refuses an unknown key, a value of the wrong kind, and the lack of a required one. */
    public void check(List<Parameter> parameters) {
        checkKeys(parameters);
        parameters.stream()
                .filter(parameter -> parameter.required() || has(parameter))
                .forEach(this::value);
    }

    /** The value, boxed as its parameter's kind says. */
    public Object value(Parameter parameter) {
        return switch (parameter.kind()) {
            case BOOLEAN -> flag(parameter);
            case INTEGER -> integer(parameter);
            case NUMBER -> number(parameter);
            case DURATION -> duration(parameter);
            case SIZE -> size(parameter);
            case TEXT, EXPRESSION, EXPRESSIONS, RELATION -> text(parameter);
        };
    }
}

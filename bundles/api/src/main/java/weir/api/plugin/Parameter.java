package weir.api.plugin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An option, an argument or a setting.
 *
 * @param fallback the value where none is given, as a user would type it
 * @param choices the only texts allowed, in lower case; empty allows any
 */
public record Parameter(
        String name, Kind kind, boolean required, @Nullable String fallback, List<String> choices, String help) {
    /** What a value must be. The last three are for arguments alone. */
    public enum Kind {
        TEXT,
        BOOLEAN,
        INTEGER,
        NUMBER,
        DURATION,
        /** A number of bytes, with or without KB, MB or GB. */
        SIZE,
        /** An expression over the input's columns. */
        EXPRESSION,
        /** One expression or a list of them. */
        EXPRESSIONS,
        /** A stream, a table, a view or a subquery. */
        RELATION
    }

    public Parameter {
        choices = List.copyOf(choices);
    }

    /** Whether a key is this parameter. A name that ends in {@code *} stands for every key that starts with the rest. */
    public boolean matches(String key) {
        return name.endsWith("*") ? key.regionMatches(true, 0, name, 0, name.length() - 1) : key.equalsIgnoreCase(name);
    }

    public static Parameter required(String name, Kind kind, String help) {
        return new Parameter(name, kind, true, null, List.of(), help);
    }

    public static Parameter optional(String name, Kind kind, String help) {
        return new Parameter(name, kind, false, null, List.of(), help);
    }

    public static Parameter withDefault(String name, Kind kind, String fallback, String help) {
        return new Parameter(name, kind, false, fallback, List.of(), help);
    }

    /** One of some words, by default the first. */
    public static Parameter choice(String name, List<String> choices, String help) {
        return new Parameter(name, Kind.TEXT, false, choices.get(0), choices, help);
    }
}

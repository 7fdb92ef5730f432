package weir.init.sample;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.syntax.Quoted;

/**
 * A column as a script declares it.
 *
 * @param from the headers that it is read from
 * @param format null for the usual spellings
 */
public record Declared(
        String name, Type type, List<String> from, @Nullable String format) {
    Declared as(Type other) {
        return new Declared(name, other, from, null);
    }

    /** @param spelt its name as the script spells it */
    public String inCql(String spelt) {
        String sources = from.stream().map(Quoted::text).collect(Collectors.joining(", "));
        return spelt + " " + type
                + (from.equals(List.of(name)) ? "" : from.size() == 1 ? " FROM " + sources : " FROM (" + sources + ")")
                + (format == null ? "" : " FORMAT " + Quoted.text(format));
    }

    /** Whether a word of its name is one of some, with bars between them. */
    public boolean isCalled(String words) {
        return Stream.of(name.split("_|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\d)", -1))
                .anyMatch(word -> word.matches("(?iu)" + words));
    }
}

package weir.init.sample;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.syntax.CqlQuoting;

/**
 * A column as a script declares it.
 *
 * @param from the headers that it rests on
 * @param clause what follows its name, if it is not simply read from those
 */
public record DraftColumnDeclaration(
        String name,
        Type type,
        List<String> from,
        @Nullable String format,
        @Nullable String clause) {
    public DraftColumnDeclaration(String name, Type type, List<String> from, @Nullable String format) {
        this(name, type, from, format, null);
    }

    static DraftColumnDeclaration computed(String name, Type type, List<String> from, String expression) {
        return new DraftColumnDeclaration(name, type, from, null, "AS " + expression);
    }

    DraftColumnDeclaration as(Type other) {
        return new DraftColumnDeclaration(name, other, from, null);
    }

    /** @param spelt its name as the script spells it */
    public String inCql(String spelt) {
        if (clause != null) {
            return spelt + " " + clause;
        }
        String sources = from.stream().map(CqlQuoting::text).collect(Collectors.joining(", "));
        return spelt + " " + type
                + (from.equals(List.of(name)) ? "" : from.size() == 1 ? " FROM " + sources : " FROM (" + sources + ")")
                + (format == null ? "" : " FORMAT " + CqlQuoting.text(format));
    }

    /** Whether a word of its name is one of some, with bars between them. */
    public boolean isCalled(String words) {
        return Stream.of(name.split("_|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\d)", -1))
                .anyMatch(word -> word.matches("(?iu)" + words));
    }
}

package weir.init.sample;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Makes plain names of headers, each unlike the others and unlike those that a script needs for itself. */
public final class HeaderToColumnNameConverter {
    private final Set<String> taken = new HashSet<>(Set.of("window_start", "window_end", "op"));

    /** The last key of a JSON path will do, unless another ends in it too. */
    String ofHeader(String header, List<String> all) {
        String last = header.substring(header.lastIndexOf('.') + 1);
        boolean suffices = last.matches("[\\p{L}_]\\w+")
                && all.stream()
                                .filter(other -> other.equals(last) || other.endsWith("." + last))
                                .count()
                        == 1;
        return of(suffices ? last : header);
    }

    public String of(String text) {
        String words = text.matches("[\\p{L}_][\\p{L}\\d_]*")
                ? text
                : text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d]+", "_").replaceAll("^_|_$", "");
        String plain = words.matches("[\\p{L}_].*") ? words : "column_" + words;
        String name = plain;
        for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
            name = plain + "_" + number;
        }
        return name;
    }
}

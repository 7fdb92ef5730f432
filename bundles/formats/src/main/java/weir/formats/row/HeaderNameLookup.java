package weir.formats.row;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Headers, to look names up among. Letter case and surrounding spaces do not count, but an exact match wins. */
public final class HeaderNameLookup {
    private final List<String> stripped;
    private final List<String> folded;

    public HeaderNameLookup(List<String> headers) {
        stripped = headers.stream().map(HeaderNameLookup::strip).toList();
        folded = stripped.stream().map(HeaderNameLookup::fold).toList();
    }

    /** The positions of the headers that match best. */
    public List<Integer> find(String name) {
        List<Integer> exact = positions(stripped, strip(name));
        return exact.isEmpty() ? positions(folded, fold(name)) : exact;
    }

    public List<String> all() {
        return stripped;
    }

    /** The same for any two names that match. */
    public static String fold(String name) {
        return Normalizer.normalize(strip(name), Normalizer.Form.NFC).toUpperCase(Locale.ROOT);
    }

    private static String strip(String name) {
        return name.replace('\u00A0', ' ').strip();
    }

    private static List<Integer> positions(List<String> names, String name) {
        return IntStream.range(0, names.size())
                .filter(index -> names.get(index).equals(name))
                .boxed()
                .toList();
    }
}

package weir.functions.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The way to one value in a JSON text.
 *
 * @param steps each a member's name, or a Long: an element's index from 0, or from -1 at the end
 */
record JsonPath(List<Object> steps) {
    private static final Pattern STEP = Pattern.compile("\\.(?<name>[^.\\[\\]\"*\\s]++)|\\.\"(?<quoted>[^\"]*+)\""
            + "|\\[\\s*+(?:(?<index>-?\\d{1,9})|'(?<single>[^']*+)'|\"(?<double>[^\"]*+)\")\\s*+]");

    static final String ADVICE = "write a path such as '$.rx[0].rssi' or '$.\"odd name\"', with no wildcard or filter";

    /** Empty if it is no path. */
    static Optional<JsonPath> parse(String written) {
        String text = written.strip();
        text = text.startsWith("lax ") ? text.substring("lax ".length()).strip() : text;
        if (!text.startsWith("$")) {
            return Optional.empty();
        }
        var steps = new ArrayList<Object>();
        Matcher step = STEP.matcher(text);
        for (int at = 1; at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                return Optional.empty();
            }
            if (step.group("index") != null) {
                steps.add(Long.valueOf(step.group("index")));
            }
            Stream.of("name", "quoted", "single", "double")
                    .map(step::group)
                    .filter(Objects::nonNull)
                    .forEach(steps::add);
        }
        return Optional.of(new JsonPath(steps));
    }
}

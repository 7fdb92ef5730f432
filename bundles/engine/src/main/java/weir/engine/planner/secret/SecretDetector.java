package weir.engine.planner.secret;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which parts of an option's value are secret, whichever transport it is for. */
final class SecretDetector {
    private static final Pattern SECRET_KEY = Pattern.compile(
            "(?i)passw|passphrase|pwd|secret|token$|jaas|authoriz|credential|signature|(api|access|private|\\.).?key$|^header\\.(?!content-type)");

    /** The group of each is a secret by itself. */
    private static final List<Pattern> WITHIN_SECRET = Stream.of("(?i)^(?:bearer|basic|token) +(.+)", "\"([^\"]+)\"")
            .map(Pattern::compile)
            .toList();

    private static final List<Pattern> WITHIN_URL = Stream.of(
                    "://([^\\s?]+)@", "://[^:/@\\s]*:(\\S+)@", "(?i)^jdbc:[^@]*?:\\w+/([^@]+)@", "://[^#\\s]*#(\\S+)")
            .map(Pattern::compile)
            .toList();

    /** The path of a database's or a file's URL only names it, but that of a webhook is often its key. */
    private static final Pattern PATH = Pattern.compile("(?i)^(?!jdbc:|file:)[\\w+.-]+://[^/?]*/(.+)");

    private static final Pattern PROPERTY = Pattern.compile("[?&;]([^=&;?]*)=([^&;]+)");
    private static final Pattern URL = Pattern.compile("(?i)://|^jdbc:");

    /** A shorter part of a URL is more likely a common word, such as "alerts" or "require". */
    private static final int SHORTEST_KEY = 8;

    private SecretDetector() {}

    static List<String> of(String key, String value) {
        var parts = new ArrayList<String>();
        if (SECRET_KEY.matcher(key).find()) {
            parts.add(value);
            WITHIN_SECRET.forEach(pattern -> parts.addAll(found(pattern, value)));
        }
        if (URL.matcher(value).find()) {
            ofUrl(value.strip()).forEach(part -> parts.addAll(List.of(part, decoded(part))));
        }
        return parts;
    }

    private static List<String> ofUrl(String url) {
        var parts = new ArrayList<String>();
        WITHIN_URL.forEach(pattern -> parts.addAll(found(pattern, url)));
        found(PATH, url).stream()
                .flatMap(path -> Stream.concat(Stream.of(path), Stream.of(path.split("[/?&]", -1))))
                .filter(part -> part.length() >= SHORTEST_KEY)
                .forEach(parts::add);
        PROPERTY.matcher(url)
                .results()
                .filter(property -> property.group(2).length() >= SHORTEST_KEY
                        || SECRET_KEY.matcher("." + property.group(1)).find())
                .forEach(property -> parts.add(property.group(2)));
        return parts;
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static String decoded(String part) {
        try {
            return URLDecoder.decode(part, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            return part;
        }
    }
}

package weir.web.view;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One self-contained page. Its policy lets nothing run but its own script, and nothing load.
 *
 * @param policy the Content-Security-Policy, which the page also states itself
 */
public record HtmlPage(String html, String policy) {
    private static final Pattern IMPORT = Pattern.compile("(?m)^import [^;]* from \"([^\"]+)\";\\n");
    private static final Pattern SLOT = Pattern.compile("\\{(\\w+)}");
    private static final List<String> STYLES = List.of("base.css", "timeline.css", "queries.css");

    /**
     * @param module the one to start from
     * @param data what it finds in the element {@code data}
     */
    public static HtmlPage of(String module, Object data) {
        var script = new StringBuilder();
        link(URI.create(module), new HashSet<>(), script);
        String style = STYLES.stream().map(HtmlPage::asset).collect(Collectors.joining());
        String policy =
                "default-src 'none'; script-src %s; style-src %s; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
                        .formatted(digestOf(script.toString()), digestOf(style));
        Map<String, String> slots =
                Map.of("policy", policy, "style", style, "script", script.toString(), "data", JsonViewWriter.of(data));
        return new HtmlPage(
                SLOT.matcher(asset("page.html"))
                        .replaceAll(slot -> Matcher.quoteReplacement(requireNonNull(slots.get(slot.group(1))))),
                policy);
    }

    /** Puts a module after those that it imports. They become one, so their top-level names must differ. */
    private static void link(URI module, Set<URI> linked, StringBuilder script) {
        if (linked.add(module)) {
            String source = asset(module.getPath());
            IMPORT.matcher(source)
                    .results()
                    .forEach(imported -> link(module.resolve(imported.group(1)), linked, script));
            script.append(IMPORT.matcher(source).replaceAll(""));
        }
    }

    /** A browser takes every line end for a line feed before it checks a digest. */
    public static String asset(String name) {
        try (InputStream in = requireNonNull(HtmlPage.class.getResourceAsStream("/console/" + name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String digestOf(String text) {
        try {
            return "'sha256-"
                    + Base64.getEncoder()
                            .encodeToString(
                                    MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)))
                    + "'";
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}

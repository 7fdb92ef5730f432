package weir.network.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/**
 * A URL to POST to, with its headers. Any part of these may be a secret, so a message names the host alone.
 *
 * @param headers by their names in lower case
 */
record WebhookEndpoint(URI uri, Map<String, String> headers) {
    private static final String PREFIX = "header.";
    private static final Set<String> RESERVED =
            Set.of("connection", "content-length", "expect", "host", "transfer-encoding", "upgrade");
    private static final Map<String, String> MEDIA_TYPES =
            Map.of("jsonl", "application/x-ndjson", "json", "application/json", "csv", "text/csv; charset=utf-8");

    static WebhookEndpoint of(Options options, String format) {
        var headers = new TreeMap<String, String>();
        headers.put("content-type", MEDIA_TYPES.getOrDefault(format, "application/octet-stream"));
        HttpTransport.token(options).ifPresent(token -> headers.put("authorization", "Bearer " + token));
        for (Options.Entry entry : options.entries()) {
            if (HttpTransport.HEADERS.matches(entry.key())) {
                headers.put(nameOf(entry, options), valueOf(entry));
            }
        }
        return new WebhookEndpoint(uriIn(options), headers);
    }

    @Override
    public String toString() {
        return "the webhook at " + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    }

    private static URI uriIn(Options options) {
        Place place = options.placeOf(HttpTransport.URL);
        URI uri;
        try {
            uri = new URI(options.text(HttpTransport.URL).strip());
        } catch (URISyntaxException quotesTheSecret) {
            throw new ScriptException(place, "url is malformed; write spaces and other special characters with %");
        }
        if (uri.getHost() == null
                || uri.getPort() > 0xFFFF
                || !String.valueOf(uri.getScheme()).matches("(?i)https?")) {
            throw new ScriptException(place, "url must start with http:// or https://, and a valid host and port");
        }
        if (uri.getRawUserInfo() != null) {
            throw new ScriptException(
                    place, "a user and a password in the url would not be sent; use token or header.Authorization");
        }
        return uri;
    }

    private static String nameOf(Options.Entry header, Options options) {
        String name = header.key().substring(PREFIX.length()).toLowerCase(Locale.ROOT);
        if (!name.matches("[-\\w!#$%&'*+.^`|~]+") || RESERVED.contains(name)) {
            throw new ScriptException(header.keyPlace(), header.key() + " is no header that can be set");
        }
        if (name.equals("authorization") && options.has(HttpTransport.TOKEN)) {
            throw new ScriptException(header.keyPlace(), "token sets this header too; leave out one of them");
        }
        return name;
    }

    private static String valueOf(Options.Entry header) {
        if (!header.value().matches("[\\p{Print}\t]*")) {
            throw new ScriptException(header.valuePlace(), header.key() + " must be one line of ASCII");
        }
        return header.value().strip();
    }
}

package weir.kafka.client;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** A topic and its cluster. It holds no secret. */
public record KafkaTopicAddress(String servers, String topic) {
    public static final Parameter SERVERS =
            Parameter.required("servers", Parameter.Kind.TEXT, "some of the brokers, as host:port, between commas");
    public static final Parameter TOPIC = Parameter.required("topic", Parameter.Kind.TEXT, "the name of one topic");

    private static final Pattern SERVER = Pattern.compile("(?:[\\w.-]+|\\[[\\w:.%]+]):(\\d{1,5})");
    private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");
    private static final int LAST_PORT = 65_535;

    static KafkaTopicAddress of(Options options) {
        for (Parameter needed : List.of(SERVERS, TOPIC)) {
            if (!options.has(needed)) {
                throw new ScriptException(
                        unquoted(options.place()), "the option " + needed.name() + " is missing: " + needed.help());
            }
        }
        List<String> servers = options.list(SERVERS);
        if (servers.isEmpty() || !servers.stream().allMatch(KafkaTopicAddress::isServer)) {
            throw new ScriptException(
                    unquoted(options.placeOf(SERVERS)),
                    "servers must be host:port, or several of those between commas, such as 'localhost:9092'");
        }
        String topic = options.text(TOPIC);
        if (!NAME.matcher(topic).matches()) {
            throw new ScriptException(
                    unquoted(options.placeOf(TOPIC)),
                    "topic must be one name of up to 249 letters, digits, '.', '_' and '-', not '" + topic + "'");
        }
        return new KafkaTopicAddress(String.join(",", servers), topic);
    }

    /** The place without the text of its line, which may hold a password. */
    public static Place unquoted(Place place) {
        return new Place(place.file(), place.line(), place.column(), "");
    }

    private static boolean isServer(String text) {
        Matcher server = SERVER.matcher(text);
        return server.matches() && Integer.parseInt(server.group(1)) <= LAST_PORT;
    }

    @Override
    public String toString() {
        return "the topic " + topic + " at " + servers;
    }
}

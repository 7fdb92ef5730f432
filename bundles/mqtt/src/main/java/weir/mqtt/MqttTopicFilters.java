package weir.mqtt;

import java.util.List;
import java.util.stream.Stream;
import weir.api.plugin.Options;

/** The topic filters of a stream. */
record MqttTopicFilters(List<String> all) {
    static MqttTopicFilters of(Options options) {
        List<String> all = options.list(MqttTransport.TOPIC).stream().distinct().toList();
        if (options.text(MqttTransport.TOPIC).isBlank()
                || all.isEmpty()
                || !all.stream().allMatch(MqttTopicFilters::isValid)) {
            throw options.wrong(
                    MqttTransport.TOPIC,
                    "filters such as 'meters/+/power, alarms/#', where + is a whole level and # the whole last one");
        }
        all.forEach(filter -> MqttTopicCharacterCheck.check(filter, options, MqttTransport.TOPIC));
        return new MqttTopicFilters(all);
    }

    /** Brokers give filters that start with $ meanings of their own, so those may match anything. */
    boolean mayMatch(String topic) {
        String[] levels = levels(topic);
        return all.stream().anyMatch(filter -> filter.startsWith("$") || matches(levels(filter), levels));
    }

    private static boolean matches(String[] filter, String[] topic) {
        for (int level = 0; level < filter.length; level++) {
            if (filter[level].equals("#")) {
                return true;
            }
            if (level == topic.length || !(filter[level].equals("+") || filter[level].equals(topic[level]))) {
                return false;
            }
        }
        return filter.length == topic.length;
    }

    private static boolean isValid(String filter) {
        int rest = filter.indexOf('#');
        return (rest < 0 || rest == filter.length() - 1)
                && Stream.of(levels(filter))
                        .allMatch(level -> level.length() == 1 || !(level.contains("+") || level.contains("#")));
    }

    private static String[] levels(String topic) {
        return topic.split("/", -1);
    }
}

package weir.web.watch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.support.rows.BoxedRow;

/** The devices of a stream, from the rows of {@code LEAVES}. Leaves with the same path are one device, which keeps its number. */
final class MonitoredDevices {
    private static final int MOST_STRANGERS = 100;

    private final List<String> levels;
    private final Map<List<String>, Integer> numbers = new LinkedHashMap<>();
    private final Map<Integer, List<String>> titles = new HashMap<>();
    private final Map<Long, DeviceService> services = new HashMap<>();
    private final List<String> strangers = new ArrayList<>();
    private long strangerCount;
    private long version;

    private record DeviceService(int device, OutageTimeline.ServicePeriodView period) {}

    MonitoredDevices(List<String> levels) {
        this.levels = levels;
        if (levels.isEmpty()) {
            services.put(1L, new DeviceService(numberOf(List.of()), new OutageTimeline.ServicePeriodView(null, null)));
        }
    }

    void add(Schema schema, Batch rows) {
        int since = schema.indexOf("since");
        for (BoxedRow row : BoxedRow.allOf(rows.columns(), rows.size())) {
            if (row.get(since + 2) instanceof Long leaf) {
                int device = deviceOf(schema, row);
                titles.put(device, textsOf(schema, row, "_name"));
                services.put(
                        leaf,
                        new DeviceService(device, new OutageTimeline.ServicePeriodView((Long) row.get(since), (Long)
                                row.get(since + 1))));
                version++;
            } else if (++strangerCount <= MOST_STRANGERS) {
                strangers.add(textsOf(schema, row, "").stream()
                        .filter(text -> !text.isEmpty())
                        .collect(Collectors.joining(" / ")));
            }
        }
    }

    int deviceOf(Schema schema, BoxedRow row) {
        return numberOf(textsOf(schema, row, ""));
    }

    /** It rises whenever {@link #devices} changes. */
    long version() {
        return version + numbers.size();
    }

    List<OutageTimeline.DeviceView> devices() {
        Map<Integer, List<OutageTimeline.ServicePeriodView>> periods = services.values().stream()
                .collect(Collectors.groupingBy(
                        DeviceService::device, Collectors.mapping(DeviceService::period, Collectors.toList())));
        return numbers.entrySet().stream()
                .map(device -> new OutageTimeline.DeviceView(
                        device.getKey(),
                        titles.getOrDefault(device.getValue(), List.of()),
                        periods.getOrDefault(device.getValue(), List.of())))
                .toList();
    }

    OutageTimeline.StrangersView strangers() {
        return new OutageTimeline.StrangersView(strangerCount, List.copyOf(strangers));
    }

    private int numberOf(List<String> path) {
        return numbers.computeIfAbsent(path, first -> numbers.size());
    }

    /** For each level, the text in the column of its name and a suffix. */
    private List<String> textsOf(Schema schema, BoxedRow row, String suffix) {
        return levels.stream()
                .map(level -> schema.find(level + suffix)
                        .map(field -> row.get(schema.indexOf(field.name())))
                        .map(Object::toString)
                        .orElse(""))
                .toList();
    }
}

package weir.engine.runtime.localtime;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import weir.api.algebra.Scan;
import weir.api.plugin.Options;
import weir.engine.runtime.context.RuntimeEnvironment;

/**
 * The columns that tell a stream's senders apart. They are no part of its plan, since a stream is the same whatever is declared on it: a
 * session is asked for them, and to a cluster they travel among the settings.
 */
public final class SenderKeyColumns {
    private static final String SETTING = "leaves of ";

    private SenderKeyColumns() {}

    /** The settings for the tasks that read these streams. */
    public static Options travelling(List<Scan> scans, RuntimeEnvironment environment) {
        Map<String, String> settings = new TreeMap<>(environment.settings().toMap());
        for (Scan scan : scans) {
            List<String> names = environment.statistics().leafColumns(scan.name());
            if (!names.isEmpty()) {
                settings.put(settingOf(scan), String.join("\0", names));
            }
        }
        return Options.of(settings);
    }

    static int[] of(Scan scan, RuntimeEnvironment environment) {
        String travelled = environment.settings().toMap().get(settingOf(scan));
        List<String> names = travelled != null
                ? List.of(travelled.split("\0"))
                : environment.statistics().leafColumns(scan.name());
        return scan.schema()
                .indexesOf(names.stream()
                        .flatMap(name -> scan.schema().find(name).stream())
                        .map(field -> field.name())
                        .toList());
    }

    private static String settingOf(Scan scan) {
        return SETTING + scan.name().toLowerCase(Locale.ROOT);
    }
}

package weir.engine.planner.plugins;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.NameSuggestion;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.ScriptFile;

/** The engine's own settings. */
public final class EngineSettings {
    public static final Parameter TIME_ZONE = Parameter.withDefault(
            "time_zone",
            Parameter.Kind.TEXT,
            "UTC",
            "the zone of timestamps without an offset, of calendar windows and of output");
    public static final Parameter BATCH_SIZE =
            Parameter.withDefault("batch_size", Parameter.Kind.INTEGER, "4096", "the most rows in a batch");
    public static final Parameter OPTIMISER =
            Parameter.withDefault("optimiser", Parameter.Kind.BOOLEAN, "true", "whether plans are optimised");
    public static final Parameter MAX_STATE = Parameter.withDefault(
            "max_state",
            Parameter.Kind.SIZE,
            (Runtime.getRuntime().maxMemory() >> 21) + " MB",
            "the most state that a query may hold in the heap, and all queries together; beyond half of it, keyed state moves to disk");
    public static final Parameter SPOOL_MEMORY = Parameter.withDefault(
            "spool_memory",
            Parameter.Kind.SIZE,
            "32 MB",
            "how much of a log, or of an input that is being sorted, is held in memory");
    public static final Parameter SPOOL_FOLDER = Parameter.withDefault(
            "spool_folder",
            Parameter.Kind.TEXT,
            System.getProperty("java.io.tmpdir"),
            "where the rest waits, and state that does not fit in the heap");

    public static final Parameter MAX_BACKLOG = Parameter.withDefault(
            "max_backlog",
            Parameter.Kind.SIZE,
            "1 GB",
            "how much of a live stream may wait for a query that is slow, paused or suspended");
    public static final Parameter MAX_HISTORY = Parameter.withDefault(
            "max_history", Parameter.Kind.SIZE, "10 GB", "the disk that the kept histories of all streams may take");
    public static final Parameter MAX_STALL = Parameter.withDefault(
            "max_stall",
            Parameter.Kind.DURATION,
            "1 minute",
            "how long one call of an operator may take in a live query, or 0 for no limit");

    public static final Parameter CHECKPOINT_INTERVAL = Parameter.withDefault(
            "checkpoint_interval",
            Parameter.Kind.DURATION,
            "10 seconds",
            "the longest time between two checkpoints of a data folder");

    public static final Parameter TURNS = Parameter.withDefault(
            "turns",
            Parameter.Kind.INTEGER,
            Integer.toString(Runtime.getRuntime().availableProcessors()),
            "how many threads of queries may work at once; by default the cores");
    public static final Parameter SCHEDULER = Parameter.withDefault(
            "scheduler", Parameter.Kind.TEXT, "utility", "the policy that says which query gets the next turn");

    /** Scripts of version 1.0 may set it, and its data folders keep those scripts. */
    private static final Parameter SHARDS =
            Parameter.withDefault("shards", Parameter.Kind.INTEGER, "1", "has no effect");

    private static final int LARGEST_BATCH = 1 << 20;
    private static final List<Parameter> OWN = List.of(
            TIME_ZONE,
            BATCH_SIZE,
            OPTIMISER,
            ScriptFile.MAX_SIZE,
            Language.MAX_NESTING,
            PlanVersionSetting.SETTING,
            MAX_STATE,
            MAX_BACKLOG,
            MAX_HISTORY,
            MAX_STALL,
            TURNS,
            SCHEDULER,
            CHECKPOINT_INTERVAL,
            SPOOL_MEMORY,
            SPOOL_FOLDER,
            SHARDS);

    private EngineSettings() {}

    /** The engine's settings and the plug-ins'. */
    public static List<Parameter> known(PluginRegistrySnapshot plugins) {
        return Stream.concat(OWN.stream(), plugins.settings().stream()).toList();
    }

    /** Refuses a wrong value of a known setting. Other keys are variables. */
    public static void check(Options settings, PluginRegistrySnapshot plugins) {
        known(plugins).stream().filter(settings::has).forEach(settings::value);
        zone(settings);
        if (settings.integer(BATCH_SIZE) < 1 || settings.integer(BATCH_SIZE) > LARGEST_BATCH) {
            throw settings.wrong(BATCH_SIZE, "from 1 to " + LARGEST_BATCH);
        }
        if (settings.integer(TURNS) < 1) {
            throw settings.wrong(TURNS, "at least 1");
        }
        if (settings.has(SCHEDULER)) {
            plugins.named(ExtensionPoint.SCHEDULER, new Name(settings.text(SCHEDULER), settings.placeOf(SCHEDULER)));
        }
        if (settings.integer(Language.MAX_NESTING) < 1) {
            throw settings.wrong(Language.MAX_NESTING, "at least 1");
        }
    }

    /** Live queries must leave the heap room for each other while a table doubles or a checkpoint copies it. */
    public static long maxState(Options settings, boolean live) {
        return settings.size(MAX_STATE) / (live && !settings.has(MAX_STATE) ? 2 : 1);
    }

    static ZoneId zone(Options settings) {
        String name = settings.text(TIME_ZONE);
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            var zones = new TreeSet<String>(ZoneId.getAvailableZoneIds());
            String hint = NameSuggestion.of(name, zones);
            return zones.stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .map(ZoneId::of)
                    .orElseThrow(() -> new ScriptException(
                            settings.placeOf(TIME_ZONE),
                            "unknown time zone '" + name + "'"
                                    + (hint.isEmpty()
                                            ? "; name one such as 'Europe/Berlin', or an offset such as '+01:00'"
                                            : hint)));
        }
    }
}

package weir.engine.plugins;

import java.time.Clock;
import java.time.ZoneId;
import java.util.function.Supplier;
import weir.api.plugin.Options;
import weir.api.plugin.Surroundings;
import weir.api.problem.Warnings;

/** The plug-ins and the surroundings of a statement or a query. The contexts that plug-ins are given extend it. */
public class Environment implements Surroundings {
    private final Supplier<Plugins> plugins;
    private final Options settings;
    private final ZoneId zone;
    private final Clock clock;
    private final Warnings warnings;

    /** @param plugins gives those of the moment */
    public Environment(Supplier<Plugins> plugins, Options settings, Clock clock, Warnings warnings) {
        this.plugins = plugins;
        this.settings = settings;
        this.zone = Settings.zone(settings);
        this.clock = clock;
        this.warnings = warnings;
    }

    protected Environment(Environment other) {
        this(other.plugins, other.settings, other.clock, other.warnings);
    }

    /** The same with further settings, over which its own win. */
    public final Environment under(Options weaker) {
        Options all = weaker;
        for (Options.Entry own : settings.entries()) {
            all = all.with(own);
        }
        return new Environment(plugins, all, clock, warnings);
    }

    public final Plugins plugins() {
        return plugins.get();
    }

    final Usage newUsage() {
        return new Usage(plugins);
    }

    final Environment noting(Usage usage) {
        return new Environment(usage::plugins, settings, clock, warnings);
    }

    public final int batchSize() {
        return (int) settings.integer(Settings.BATCH_SIZE);
    }

    @Override
    public final Options settings() {
        return settings;
    }

    @Override
    public final ZoneId zone() {
        return zone;
    }

    @Override
    public final Clock clock() {
        return clock;
    }

    @Override
    public final Warnings warnings() {
        return warnings;
    }
}

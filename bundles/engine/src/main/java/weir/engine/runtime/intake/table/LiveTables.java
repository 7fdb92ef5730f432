package weir.engine.runtime.intake.table;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import weir.api.algebra.Scan;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.runtime.context.RuntimeEnvironment;

/** The live tables of one session. Each has one connection, and lasts as long as anything uses it. */
public final class LiveTables {
    private final Map<Scan, UsedTable> byScan = new HashMap<>();

    private record UsedTable(LiveTable table, Set<Use> uses) {}

    /** Keeps a table until it is closed, which may be repeated. */
    public final class Use implements AutoCloseable {
        private final Scan key;
        private final UsedTable used;

        private Use(Scan key, UsedTable used) {
            this.key = key;
            this.used = used;
        }

        public LiveTable table() {
            return used.table;
        }

        @Override
        public void close() {
            if (release(this)) {
                used.table.close();
            }
        }
    }

    /** It opens nothing. Timestamps are read in the zone, so readers in two zones cannot share. */
    public synchronized Use use(Scan table, RuntimeEnvironment readers) {
        Scan key = TimeZoneOverride.stated(table, readers);
        UsedTable used = byScan.computeIfAbsent(
                key,
                first -> new UsedTable(
                        new LiveTable(table, readers.over(TimeZoneOverride.of(table, readers))), new HashSet<>()));
        var use = new Use(key, used);
        used.uses.add(use);
        return use;
    }

    /** Tells whether it was the last. */
    private synchronized boolean release(Use use) {
        return use.used.uses.remove(use) && use.used.uses.isEmpty() && byScan.remove(use.key) != null;
    }
}

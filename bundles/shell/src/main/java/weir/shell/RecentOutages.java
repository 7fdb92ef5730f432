package weir.shell;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.engine.Query;
import weir.support.rows.BoxedRow;

/** Keeps the latest outages of each live stream, from the rows of its query {@code gaps_of_STREAM}. */
public final class RecentOutages {
    private static final String PREFIX = "gaps_of_";

    private final Map<Query, OutageLog> logs = new ConcurrentHashMap<>();

    /** The outages of each leaf, from the rows of {@code SELECT * FROM GAPS(stream)}. */
    public static final class OutageLog implements Query.Listener {
        private static final int KEPT_PER_LEAF = 3;

        /** How many of a row's columns are not the leaf's: since, until and reason. */
        private static final int OWN_COLUMNS = 3;

        private final Schema schema;
        private final Map<BoxedRow, Deque<LoggedOutage>> latest = new HashMap<>();
        private final Map<BoxedRow, Long> counts = new HashMap<>();

        public OutageLog(Schema schema) {
            this.schema = schema;
        }

        public Schema schema() {
            return schema;
        }

        @Override
        public synchronized void rows(Batch rows) {
            int own = schema.size() - OWN_COLUMNS;
            for (BoxedRow row : BoxedRow.allOf(rows.columns(), rows.size())) {
                BoxedRow leaf = row.slice(0, own);
                Deque<LoggedOutage> known = latest.computeIfAbsent(leaf, first -> new ArrayDeque<>());
                known.removeIf(outage -> outage.until == null);
                known.add(new LoggedOutage(
                        (Long) requireNonNull(row.get(own)),
                        (Long) row.get(own + 1),
                        String.valueOf(row.get(own + 2))));
                counts.merge(leaf, row.get(own + 1) == null ? 1L : 0L, Long::sum);
                if (known.size() > KEPT_PER_LEAF) {
                    known.remove();
                }
            }
        }

        public synchronized List<LeafOutages> leaves() {
            return latest.entrySet().stream()
                    .map(leaf -> new LeafOutages(
                            leaf.getKey(), counts.getOrDefault(leaf.getKey(), 0L), List.copyOf(leaf.getValue())))
                    .toList();
        }
    }

    /** @param until null while it lasts */
    public record LoggedOutage(long since, @Nullable Long until, String reason) {}

    /** @param count of all its outages */
    public record LeafOutages(BoxedRow columns, long count, List<LoggedOutage> latest) {}

    public static String queryOf(String stream) {
        return PREFIX + stream;
    }

    public Optional<OutageLog> of(String stream) {
        return logs.entrySet().stream()
                .filter(log -> log.getKey().name().equalsIgnoreCase(queryOf(stream)))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    void recordIfMeant(Query query) {
        List<String> names = query.schema().names();
        if (query.name().regionMatches(true, 0, PREFIX, 0, PREFIX.length())
                && names.size() >= OutageLog.OWN_COLUMNS
                && names.indexOf("since") == names.size() - OutageLog.OWN_COLUMNS
                && names.indexOf("until") == names.indexOf("since") + 1) {
            var log = new OutageLog(query.schema());
            logs.put(query, log);
            query.subscribe(new Query.Listener() {
                @Override
                public void rows(Batch rows) {
                    log.rows(rows);
                }

                @Override
                public void finished(Query.Status status) {
                    logs.remove(query);
                }
            });
        }
    }
}

package weir.shedders.stats;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.engine.SessionAwareEndpoint;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.time.EventTime;

/** The source behind {@code STATS()}. */
public final class StatsTransport implements Transport {
    static final String NAME = "stats";
    static final Parameter EVERY =
            Parameter.withDefault("every", Parameter.Kind.DURATION, "1 second", "how often the figures are given");

    @Override
    public Description describe() {
        return Description.of(NAME, "gives the rows of STATS()", EVERY);
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        if (!columns.stream()
                .map(column -> new Field(column.name().text(), column.type()))
                .toList()
                .equals(StatsRowBuilder.COLUMNS.fields())) {
            throw new ScriptException(
                    endpoint.options().place(), "this transport has columns of its own; read it with FROM STATS()");
        }
        return new StatsSource(endpoint, endpoint.options().duration(EVERY).length());
    }

    private static final class StatsSource implements Source {
        private final Endpoint endpoint;
        private final long period;
        private final StatsRowBuilder report = new StatsRowBuilder();
        private long due = System.nanoTime();
        private long time = EventTime.BEGINNING;
        private long given;
        private boolean owesWatermark;

        StatsSource(Endpoint endpoint, long millis) {
            this.endpoint = endpoint;
            period = TimeUnit.MILLISECONDS.toNanos(millis);
        }

        @Override
        public boolean isFinite() {
            return false;
        }

        /** Figures are of the moment, so it misses none that it could have given. */
        @Override
        public byte[] position() {
            return new byte[0];
        }

        @Override
        public void open(byte @Nullable [] position) {}

        @Override
        public Records read(int most) {
            if (owesWatermark) {
                owesWatermark = false;
                return Records.reaching(time + 1);
            }
            long now = System.nanoTime();
            if (now - due < 0) {
                return Records.none();
            }
            due = now - due < period ? due + period : now + period;
            time = Math.max(time + 1, endpoint.clock().millis());
            owesWatermark = true;
            Batch rows = report.of((SessionAwareEndpoint) endpoint, time, now);
            given += rows.size();
            return new Records(
                    rows.columns(),
                    LongStream.rangeClosed(given - rows.size() + 1, given).toArray(),
                    List.of(),
                    row -> rows.row(row).toString(),
                    StatsRowBuilder.STREAM);
        }

        @Override
        public void close() {}
    }
}

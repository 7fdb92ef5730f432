package weir.generator;

import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.syntax.ColumnDefinition;

/** The devices' reports: all at once if there is a length, and else as the clock says that they are due. */
final class GeneratedReportSource implements Source {
    private static final int POSITION_BYTES = 5 * Long.BYTES + Integer.BYTES;

    private final GeneratorOptions options;
    private final Clock clock;
    private final SelectedGeneratorColumns selectedColumns;
    private GeneratedReportArrivalQueue arrivals;
    private long start;
    private long opened;
    private long given;
    private boolean caughtUp;

    GeneratedReportSource(Endpoint endpoint, List<ColumnDefinition.Read> columns, GeneratorOptions options) {
        this.options = options;
        clock = endpoint.clock();
        var generatedColumns = new ArrayList<GeneratedColumn>();
        generatedColumns.add(new GeneratedColumn("ts", Type.TIMESTAMP, report -> start + report.elapsed()));
        generatedColumns.addAll(options.scenario().roster());
        generatedColumns.add(new GeneratedColumn("seq", Type.BIGINT, report -> report.beat() + 1));
        generatedColumns.addAll(options.scenario().readings());
        generatedColumns.add(new GeneratedColumn("faulty", Type.BOOLEAN, GeneratedDeviceReport::faulty));
        selectedColumns = new SelectedGeneratorColumns(endpoint, columns, generatedColumns);
        arrivals = new GeneratedReportArrivalQueue(options, GeneratedDeviceReport.NONE);
    }

    @Override
    public boolean isFinite() {
        return options.length().isPresent();
    }

    @Override
    public void open(byte @Nullable [] position) {
        if (position == null) {
            long now = clock.millis();
            start = options.start().orElse(now - Math.floorMod(now, options.every()));
            opened = options.start().isPresent() ? now : start;
        } else {
            ByteBuffer saved = ByteBuffer.wrap(position);
            start = saved.getLong();
            opened = saved.getLong();
            given = saved.getLong();
            arrivals = new GeneratedReportArrivalQueue(
                    options, new GeneratedDeviceReport(saved.getInt(), saved.getLong(), 0, saved.getLong(), false));
        }
    }

    /** A live stream never passes the clock, since its rows would be dropped as coming from the future. */
    @Override
    public @Nullable Records read(int most) {
        if (arrivals.hasEnded()) {
            return null;
        }
        long now = clock.millis();
        long due = isFinite() ? Long.MAX_VALUE : Math.min(now - start, (long) ((now - opened) * options.pace()));
        List<GeneratedDeviceReport> reports = arrivals.take(most, due);
        caughtUp = arrivals.hasReached(now - start);
        given += reports.size();
        return reports.isEmpty() ? Records.none() : selectedColumns.of(reports, given - reports.size());
    }

    @Override
    public byte[] position() {
        GeneratedDeviceReport last = arrivals.last();
        return ByteBuffer.allocate(POSITION_BYTES)
                .putLong(start)
                .putLong(opened)
                .putLong(given)
                .putInt(last.device())
                .putLong(last.beat())
                .putLong(last.arrival())
                .array();
    }

    @Override
    public OptionalDouble progress() {
        return isFinite()
                ? OptionalDouble.of(Math.min(
                        1,
                        (arrivals.last().arrival() + 1.0)
                                / Math.max(1, options.length().getAsLong())))
                : OptionalDouble.empty();
    }

    /** One that is behind the clock is not, or {@code idle} would make its next rows late. */
    @Override
    public boolean isCaughtUp(int partition) {
        return caughtUp;
    }

    @Override
    public void close() {}
}

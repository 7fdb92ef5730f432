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
final class ReportSource implements Source {
    private static final int POSITION_BYTES = 5 * Long.BYTES + Integer.BYTES;

    private final GeneratorOptions recipe;
    private final Clock clock;
    private final SelectedColumns selection;
    private ReportArrivalOrder arrivals;
    private long start;
    private long opened;
    private long given;
    private boolean caughtUp;

    ReportSource(Endpoint endpoint, List<ColumnDefinition.Read> columns, GeneratorOptions recipe) {
        this.recipe = recipe;
        clock = endpoint.clock();
        var offers = new ArrayList<GeneratedColumn>();
        offers.add(new GeneratedColumn("ts", Type.TIMESTAMP, report -> start + report.elapsed()));
        offers.addAll(recipe.scenario().roster());
        offers.add(new GeneratedColumn("seq", Type.BIGINT, report -> report.beat() + 1));
        offers.addAll(recipe.scenario().readings());
        offers.add(new GeneratedColumn("faulty", Type.BOOLEAN, DeviceReport::faulty));
        selection = new SelectedColumns(endpoint, columns, offers);
        arrivals = new ReportArrivalOrder(recipe, DeviceReport.NONE);
    }

    @Override
    public boolean isFinite() {
        return recipe.length().isPresent();
    }

    @Override
    public void open(byte @Nullable [] position) {
        if (position == null) {
            long now = clock.millis();
            start = recipe.start().orElse(now - Math.floorMod(now, recipe.every()));
            opened = recipe.start().isPresent() ? now : start;
        } else {
            ByteBuffer saved = ByteBuffer.wrap(position);
            start = saved.getLong();
            opened = saved.getLong();
            given = saved.getLong();
            arrivals = new ReportArrivalOrder(recipe, new DeviceReport(saved.getInt(), saved.getLong(), 0, saved.getLong(), false));
        }
    }

    /** A live stream never passes the clock, since its rows would be dropped as coming from the future. */
    @Override
    public @Nullable Records read(int most) {
        if (arrivals.hasEnded()) {
            return null;
        }
        long now = clock.millis();
        long due = isFinite() ? Long.MAX_VALUE : Math.min(now - start, (long) ((now - opened) * recipe.pace()));
        List<DeviceReport> reports = arrivals.take(most, due);
        caughtUp = arrivals.hasReached(now - start);
        given += reports.size();
        return reports.isEmpty() ? Records.none() : selection.of(reports, given - reports.size());
    }

    @Override
    public byte[] position() {
        DeviceReport last = arrivals.last();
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
                                / Math.max(1, recipe.length().getAsLong())))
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

package weir.engine.intake;

import java.io.Closeable;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.engine.Job;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.operator.Loss;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.engine.io.SourceDefinition;
import weir.engine.plugins.Environment;

/** A source being read: its screened records, and the counts of what came and what was lost. */
public final class Reading implements Closeable {
    private final Scan scan;
    private final Options options;
    private final Source source;
    private final ComputedColumns computed;
    private final Screening screening;
    private final int batchSize;
    private final AtomicLong read = new AtomicLong();
    private final Map<Loss.Reason, Job.Tally> tallies = new EnumMap<>(Loss.Reason.class);
    private volatile OptionalDouble progress = OptionalDouble.empty();
    private boolean mayWait;

    private String origin = "";
    private boolean originHasRow;
    private @Nullable Rejection firstUnreadable;

    Reading(Scan scan, Environment environment) {
        SourceDefinition definition = SourceDefinition.of(scan);
        this.scan = scan;
        options = definition.options();
        source = definition.create(environment, scan.table() ? IntakeOptions.OF_TABLES : IntakeOptions.OF_STREAMS);
        computed = new ComputedColumns(definition, environment);
        screening = new Screening(scan, options, environment);
        batchSize = environment.batchSize();
    }

    public Source source() {
        return source;
    }

    /** Whether the next read may have to wait for its rows. */
    public boolean mayWait() {
        return mayWait;
    }

    public synchronized Job.Intake report(OptionalDouble done) {
        return new Job.Intake(scan.name(), read.get(), done, List.copyOf(tallies.values()));
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    Options options() {
        return options;
    }

    Screening screening() {
        return screening;
    }

    OptionalDouble progress() {
        return progress;
    }

    synchronized void count(Loss loss) {
        tallies.merge(
                loss.reason(),
                new Job.Tally(1, loss),
                (known, added) -> new Job.Tally(
                        known.count() + 1, loss.position() < known.first().position() ? loss : known.first()));
    }

    /** Null at the end. */
    @Nullable
    Screened next() throws IOException {
        Records records = source.read(batchSize);
        progress = source.progress();
        mayWait = records != null && progress.isEmpty() && (records.size() < batchSize || batchSize == 1);
        if (records == null) {
            leaveOrigin();
            return null;
        }
        if (records.size() == 0) {
            return Screened.NOTHING;
        }
        if (!records.origin().equals(origin)) {
            leaveOrigin();
            origin = records.origin();
        }
        read.addAndGet(records.size());
        Screened screened = screening.screen(computed.addTo(records));
        originHasRow = originHasRow
                || !screened.rows().isEmpty()
                || screened.rejections().stream().anyMatch(lost -> lost.reason() != Loss.Reason.UNREADABLE);
        if (!originHasRow && firstUnreadable == null) {
            firstUnreadable = screened.rejections().get(0);
        }
        return screened;
    }

    private void leaveOrigin() {
        if (scan.finite() && !originHasRow && firstUnreadable != null) {
            throw new RunException(origin + ":" + firstUnreadable.position()
                    + ": no row of this file can be read, and in the first, " + firstUnreadable.detail()
                    + "; check the columns, types and options of " + scan.name() + " against the file");
        }
        originHasRow = false;
        firstUnreadable = null;
    }
}

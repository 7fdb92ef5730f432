package weir.engine.runtime.intake;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.io.Records;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.intake.batch.UndeliveredInputRows;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.intake.watermark.DuplicateKeyFilter;
import weir.engine.runtime.intake.watermark.WatermarkTracker;
import weir.engine.runtime.intake.watermark.WrongClockFilter;

/** Delivers rows as they are read: those of a table, of a stream with a SLACK, or of one that is stamped on arrival. */
final class ArrivalOrderSourceIntake implements SourceIntake {
    private final Scan scan;
    private final SourceReader reader;
    private final WatermarkTracker tracker;
    /** Only a live stream with times of its own has one. */
    private final @Nullable WrongClockFilter times;

    private final Clock clock;
    private final long idle;
    private final Deque<IntakeBatch> ready = new ArrayDeque<>();

    /** For each partition, the last time by the clock at which it spoke or was not caught up. */
    private final List<Long> heard = new ArrayList<>();

    private boolean dry;

    ArrivalOrderSourceIntake(Scan scan, SourceReader reader, RuntimeEnvironment environment) {
        this.scan = scan;
        this.reader = reader;
        tracker = new WatermarkTracker(scan, reader);
        times = scan.finite() || scan.timeColumn() == null
                ? null
                : new WrongClockFilter(scan, reader, tracker, environment);
        clock = environment.clock();
        idle = reader.options().has(IntakeOptions.IDLE)
                ? reader.options().duration(IntakeOptions.IDLE).length()
                : EventTime.END;
    }

    @Override
    public SourceReader reading() {
        return reader;
    }

    @Override
    public IntakeBatch next() throws IOException {
        if (ready.isEmpty()) {
            read();
        }
        return ready.remove();
    }

    private void read() throws IOException {
        Records records = reader.read();
        dry = records != null && records.isNone() && !scan.finite();
        if (records == null) {
            for (int partition = 0; times != null && partition < tracker.partitions(); partition++) {
                ready.addAll(times.releaseAll(partition, clock.millis()));
            }
            ready.add(tracker.end());
            return;
        }
        int partition = scan.isPartitioned() ? records.partition() : 0;
        tracker.expect(
                scan.isPartitioned()
                        ? Math.max(partition + 1, reader.openSource().partitions())
                        : 1);
        if (times != null) {
            readLive(records, partition, times);
            return;
        }
        records.interruption().ifPresent(reason -> tracker.interrupt(partition, reason));
        if (records.watermark() != EventTime.BEGINNING && scan.timeColumn() != null) {
            tracker.raise(partition, records.watermark());
        }
        if (dry) {
            tracker.raise(0, reader.validator().stampNow());
            ready.add(tracker.rest());
        } else {
            ready.addAll(tracker.sequence(reader.validate(records), partition));
        }
    }

    /** Rows that have waited in a queue or a journal are held against the clock as it was when they came. */
    private void readLive(Records records, int partition, WrongClockFilter live) {
        long now = Math.min(
                clock.millis(), dry ? EventTime.END : reader.openSource().lastReceived());
        records.interruption().ifPresent(reason -> {
            tracker.interrupt(partition, reason);
            live.interrupt(partition, now);
        });
        if (records.watermark() != EventTime.BEGINNING) {
            ready.addAll(live.raise(partition, records.watermark(), now));
        }
        if (records.size() > 0) {
            ready.addAll(live.sequence(reader.validate(records), partition, now));
        }
        for (int each = 0; each < tracker.partitions(); each++) {
            if (!live.holds(each)) {
                continue;
            }
            if ((each == partition && records.size() > 0) || reader.openSource().isCaughtUp(each)) {
                ready.addAll(live.release(each, now));
            } else {
                live.postpone(each, now);
            }
        }
        if (idle != EventTime.END) {
            followClock(dry ? -1 : partition, live);
        }
        dry &= ready.isEmpty();
        IntakeBatch rest = tracker.rest();
        if (ready.isEmpty()
                || !rest.isEmpty()
                || rest.watermark() > ready.getLast().watermark()) {
            ready.add(rest);
        }
    }

    /** @param speaker the partition that has just given something, if any */
    private void followClock(int speaker, WrongClockFilter live) {
        long now = clock.millis();
        for (int partition = 0; partition < tracker.partitions(); partition++) {
            if (partition == heard.size()) {
                heard.add(now);
            }
            if (partition == speaker || !reader.openSource().isCaughtUp(partition)) {
                heard.set(partition, now);
            } else if (now - heard.get(partition) >= idle) {
                ready.addAll(live.raise(partition, now - Objects.requireNonNullElse(scan.slack(), 0L), now));
            }
        }
    }

    @Override
    public Runnable save(StateWriter out) throws IOException {
        IntakeBatchCodec.writeAll(out, ready);
        tracker.save(out);
        reader.saveLosses(out);
        return reader.savePlace(out);
    }

    @Override
    public void restore(StateReader in) {
        ready.addAll(IntakeBatchCodec.readAll(in));
        tracker.restore(in);
        reader.restoreLosses(in);
        reader.restorePlace(in);
    }

    @Override
    public void saveAppendix(StateWriter out) {
        reader.diagnosis().save(out);
        reader.openSource().saveAppendix(out);
        if (times != null) {
            times.save(out);
        }
    }

    @Override
    public void restoreAppendix(StateReader in) {
        reader.diagnosis().restore(in);
        reader.openSource().restoreAppendix(in);
        if (times != null) {
            times.restore(in);
        }
    }

    @Override
    public UndeliveredInputRows undelivered() {
        var sequenced = UndeliveredInputRows.of(
                ready.stream().mapToLong(inputBatch -> inputBatch.rows().size()).sum(), Stream.empty());
        return times == null ? sequenced : sequenced.plus(times.held());
    }

    @Override
    public void startAt(long watermark) {
        tracker.raise(0, watermark);
        reader.validator().stampAfter(watermark);
    }

    @Override
    public Optional<DuplicateKeyFilter> repeatFilter() {
        return tracker.repeatFilter();
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public OptionalDouble progress() {
        return reader.progress();
    }

    @Override
    public long footprint() {
        return tracker.footprint() + (times == null ? 0 : times.footprint());
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}

package weir.engine.intake;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import weir.api.algebra.Scan;
import weir.api.io.Records;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.plugins.Environment;

/** Delivers rows as they are read: those of a table, of a stream with a SLACK, or of one that is stamped on arrival. */
final class DirectFeed implements Feed {
    private final Scan scan;
    private final Reading reading;
    private final Sequencing sequencing;
    private final Clock clock;
    private final long idle;
    private final Deque<Delivery> ready = new ArrayDeque<>();

    /** For each partition, the last time by the clock at which it spoke or was not caught up. */
    private final List<Long> heard = new ArrayList<>();

    private boolean dry;

    DirectFeed(Scan scan, Reading reading, Environment environment) {
        this.scan = scan;
        this.reading = reading;
        sequencing = new Sequencing(scan, reading, environment.zone());
        clock = environment.clock();
        idle = reading.options().has(IntakeOptions.IDLE)
                ? reading.options().duration(IntakeOptions.IDLE).length()
                : EventTime.END;
    }

    @Override
    public Reading reading() {
        return reading;
    }

    @Override
    public Delivery next() throws IOException {
        if (ready.isEmpty()) {
            read();
        }
        return ready.remove();
    }

    private void read() throws IOException {
        Records records = reading.read();
        dry = records != null && records.isNone() && !scan.finite();
        if (records == null) {
            ready.add(sequencing.end());
            return;
        }
        int partition = scan.isPartitioned() ? records.partition() : 0;
        sequencing.expect(
                scan.isPartitioned() ? Math.max(partition + 1, reading.supply().partitions()) : 1);
        records.interruption().ifPresent(reason -> sequencing.interrupt(partition, reason));
        if (records.watermark() != EventTime.BEGINNING && scan.timeColumn() != null) {
            sequencing.raise(partition, records.watermark());
        }
        if (!dry) {
            ready.addAll(sequencing.sequence(reading.screen(records), partition));
        }
        if (dry && scan.timeColumn() == null) {
            sequencing.raise(0, reading.screening().stampNow());
        } else if (idle != EventTime.END) {
            followClock(dry ? -1 : partition);
        }
        if (dry || idle != EventTime.END) {
            Delivery rest = sequencing.rest();
            if (dry || !rest.isEmpty() || rest.watermark() > ready.getLast().watermark()) {
                ready.add(rest);
            }
        }
    }

    /** @param speaker the partition that has just given something, if any */
    private void followClock(int speaker) {
        long now = clock.millis();
        for (int partition = 0; partition < sequencing.partitions(); partition++) {
            if (partition == heard.size()) {
                heard.add(now);
            }
            if (partition == speaker || !reading.supply().isCaughtUp(partition)) {
                heard.set(partition, now);
            } else if (now - heard.get(partition) >= idle) {
                sequencing.raise(partition, now - Objects.requireNonNullElse(scan.slack(), 0L));
            }
        }
    }

    @Override
    public Runnable save(StateWriter out) throws IOException {
        DeliveryBytes.writeAll(out, ready);
        sequencing.save(out);
        reading.saveLosses(out);
        return reading.savePlace(out);
    }

    @Override
    public void restore(StateReader in) {
        ready.addAll(DeliveryBytes.readAll(in));
        sequencing.restore(in);
        reading.restoreLosses(in);
        reading.restorePlace(in);
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public OptionalDouble progress() {
        return reading.progress();
    }

    @Override
    public long footprint() {
        return sequencing.footprint();
    }

    @Override
    public void close() throws IOException {
        reading.close();
    }
}

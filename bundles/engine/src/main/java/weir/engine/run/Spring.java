package weir.engine.run;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.problem.Warnings;
import weir.api.time.EventTime;
import weir.engine.intake.Delivery;
import weir.engine.intake.Feed;
import weir.engine.intake.Reading;
import weir.engine.plugins.Environment;

/** Where a feed enters the graph. It cuts each delivery at the deadlines of the steps downstream. */
final class Spring extends Node {
    private static final Delivery NOTHING = Delivery.nothing(EventTime.BEGINNING);

    private final Scan scan;
    private final Feed feed;
    private final Warnings warnings;
    private final Set<Step> downstream = new LinkedHashSet<>();
    private Delivery delivery = NOTHING;
    private int nextRow;
    private int nextLoss;
    private long watermark = EventTime.BEGINNING;
    private boolean caughtUp;

    Spring(Scan scan, Environment environment) {
        super(environment.batchSize());
        this.scan = scan;
        feed = Feed.of(scan, environment);
        warnings = environment.warnings();
    }

    Scan scan() {
        return scan;
    }

    Reading reading() {
        return feed.reading();
    }

    Job.Intake report() {
        return feed.reading().report(feed.progress());
    }

    /** The steps that read it, however far on, each after its inputs. */
    Set<Step> downstream() {
        return downstream;
    }

    /** Whether its next turn may have to wait for its source. */
    boolean mayWait() {
        return isDrained() && feed.reading().mayWait();
    }

    void open(Runnable wake) {
        try {
            feed.reading().source().whenReady(wake);
            feed.reading().source().open(null);
        } catch (IOException | RuntimeException | VirtualMachineError | LinkageError failure) {
            fail(failure);
        }
    }

    /** Whether it has a piece for the graph. It asks its feed if it has run out. */
    boolean fill() {
        try {
            if (isDrained()) {
                delivery = feed.next();
                nextRow = 0;
                nextLoss = 0;
            }
            return hasNews();
        } catch (IOException | RuntimeException | VirtualMachineError | LinkageError failure) {
            fail(failure);
            return true;
        }
    }

    /** Gives the graph one piece, or with none, tells it that it has caught up. */
    void flow() {
        try {
            if (!isActive()) {
                return;
            }
            if (hasNews()) {
                givePiece();
            } else {
                caughtUp = true;
                advanceTo(Math.max(watermark, delivery.watermark()));
            }
        } catch (RuntimeException | VirtualMachineError | LinkageError failure) {
            fail(failure);
        }
    }

    private boolean hasNews() {
        return !isDrained() || scan.finite() || delivery.watermark() == EventTime.END;
    }

    /** Another source has given something, so what was sent before that may have come here meanwhile. */
    void doubtCaughtUp() {
        caughtUp = false;
    }

    @Override
    boolean isCaughtUp() {
        return caughtUp || watermark == EventTime.END;
    }

    private void givePiece() {
        Batch rows = delivery.rows();
        if (nextRow < rows.size()) {
            int from = nextRow;
            nextRow = Math.min(
                    Math.min(from + batchSize(), rows.size()),
                    EventTime.firstAtOrAfter(delivery.marks(), from, deadline()) + 1);
            giveLossesBefore(nextRow);
            emit(rows.slice(from, nextRow));
            advanceTo(delivery.marks()[nextRow - 1]);
        }
        if (nextRow == rows.size()) {
            giveLossesBefore(nextRow + 1);
            if (delivery.watermark() > watermark) {
                advanceTo(delivery.watermark());
            }
        }
    }

    /** A deadline that it has reached already waits for another source. */
    private long deadline() {
        long nearest = EventTime.END;
        for (Step step : downstream) {
            long deadline = step.deadline();
            nearest = deadline > watermark || deadline == Operator.EVERY_ROW ? Math.min(nearest, deadline) : nearest;
        }
        return nearest;
    }

    private void giveLossesBefore(int row) {
        List<Delivery.Placed> losses = delivery.losses();
        int from = nextLoss;
        while (nextLoss < losses.size() && losses.get(nextLoss).after() < row) {
            nextLoss++;
        }
        if (nextLoss > from) {
            lose(new Losses(
                    scan.name(),
                    losses.subList(from, nextLoss).stream()
                            .map(Delivery.Placed::loss)
                            .toList()));
        }
    }

    private void advanceTo(long mark) {
        watermark = mark;
        for (Step step : downstream) {
            step.advance();
        }
    }

    private boolean isDrained() {
        return nextRow == delivery.rows().size()
                && nextLoss == delivery.losses().size();
    }

    @Override
    long watermark() {
        return watermark;
    }

    @Override
    long footprint() {
        return feed.footprint();
    }

    @Override
    String title() {
        return "reading " + scan.name();
    }

    @Override
    void release() {
        try {
            feed.close();
        } catch (IOException | RuntimeException failure) {
            warnings.warn(
                    "sources that could not be closed",
                    "could not close the source of " + scan.name() + ": " + failure);
        }
    }
}

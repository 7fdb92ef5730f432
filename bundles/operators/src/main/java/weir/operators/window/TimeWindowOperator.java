package weir.operators.window;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillConstants;
import weir.operators.state.SpillableRows;
import weir.support.rows.CompositeState;
import weir.support.rows.LatestEventTime;

/** Keeps each row once, however many windows hold it, and gives each window's rows in the order of their own times. */
final class TimeWindowOperator implements Operator, CompositeState {
    private final List<Type> types;
    private final List<Type> boundTypes;
    private final Slicing slicing;
    private final @Nullable Long earlyBy;
    private final WindowSlices<SpillableRows> slices;
    private final RowsAfterEarlyResultFinder stragglers;
    /** The windows that end by this time have been given. */
    private final LatestEventTime givenUpTo = new LatestEventTime();

    /** All the windows of an earlier row have been given early, so it is only counted. */
    private long neededFrom = EventTime.BEGINNING;

    TimeWindowOperator(WindowStep window, Slicing slicing, KeyedState state) {
        this.slicing = slicing;
        types = window.input().schema().types();
        boundTypes = window.bounds().types();
        earlyBy = window.earlyBy();
        stragglers = new RowsAfterEarlyResultFinder(slicing, boundTypes);
        slices = new WindowSlices<>(slicing, () -> SpillableRows.readAlone(state, types), SpillableRows::discard);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        slices.add(rows.withMoments(null), (slice, own) -> {
            if (own.times()[0] < neededFrom) {
                slice.countOnly(own.size());
            } else {
                slice.add(own);
            }
        });
        if (earlyBy != null) {
            stragglers.give(rows, givenUpTo.get(), out::emit);
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        long due = earlyBy == null ? watermark : EventTime.plus(watermark, earlyBy);
        for (Span window = slices.nextWindow(givenUpTo.get());
                window != null && window.end() <= due;
                window = slices.nextWindow(window.end())) {
            var writer = new WindowWriter(window, out);
            for (SpillableRows slice :
                    slices.byStart().subMap(window.start(), window.end()).values()) {
                slice.forEachByTime(writer);
            }
        }
        if (watermark != EventTime.BEGINNING && watermark != EventTime.END) {
            givenUpTo.see(due);
            slices.closeUpTo(watermark);
            if (earlyBy != null) {
                forgetGivenRows();
            }
        }
        return watermark;
    }

    private void forgetGivenRows() {
        long needed = slicing.windowEndingAfter(givenUpTo.get()).start();
        if (needed > neededFrom) {
            slices.changeEach(new Span(neededFrom, needed), SpillableRows::forgetRows);
            neededFrom = needed;
        }
    }

    /** Gives rows as those of one window. Batches of one size share their times and bounds. */
    private final class WindowWriter implements Consumer<Batch> {
        private final WindowBounds window;
        private final Output out;
        private @Nullable Batch bounds;

        WindowWriter(Span window, Output out) {
            this.window = WindowBounds.of(window, slicing);
            this.out = out;
        }

        @Override
        public void accept(Batch rows) {
            if (bounds == null || bounds.size() != rows.size()) {
                bounds = Batch.at(window.time(), window.columns(boundTypes, rows.size()), rows.size());
            }
            out.emit(bounds.with(rows.columns()).plus(bounds.columns()));
        }
    }

    @Override
    public void restore(StateReader in) {
        CompositeState.super.restore(in);
        if (earlyBy != null && givenUpTo.get() != EventTime.BEGINNING) {
            forgetGivenRows();
        }
    }

    @Override
    public int stateVersion() {
        return SpillConstants.STATE_VERSION;
    }

    @Override
    public long deadline() {
        return earlyBy == null ? EventTime.END : stragglers.nextOpening(givenUpTo.get(), earlyBy);
    }

    @Override
    public long heldRows() {
        return slices.byStart().values().stream().mapToLong(SpillableRows::size).sum();
    }

    @Override
    public List<Stateful> parts() {
        return List.of(slices, givenUpTo);
    }
}

package weir.engine.run;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.time.EventTime;

/** Drives one operator. What it throws fails its own queries, and never reaches the step that fed it. */
final class Step extends Node {
    /** Its state is weighed after about this many rows, so that one input row with a huge result cannot outrun the limit. */
    private static final int ROWS_BETWEEN_WEIGHINGS = 4096;

    private static final Operator.Stateless RETIRED = (input, rows, out) -> {};

    private final String kind;
    private final boolean awaited;
    private final List<Node> inputs;
    private final Runnable weigh;
    private Operator operator = RETIRED;
    private long told = EventTime.BEGINNING;
    private long watermark = EventTime.BEGINNING;
    private int unweighedRows;

    /** @param weigh fails the queries whose state is too large */
    Step(Plan plan, List<Node> inputs, int batchSize, Runnable weigh) {
        super(batchSize);
        kind = plan.kind();
        awaited = !plan.parameters().flag(Scan.UNAWAITED);
        this.inputs = inputs;
        this.weigh = weigh;
        for (int input = 0; input < inputs.size(); input++) {
            inputs.get(input).addReader(new Port(input));
        }
    }

    void create(Supplier<Operator> factory) {
        guarded(() -> operator = factory.get());
    }

    long deadline() {
        try {
            return operator.deadline();
        } catch (RuntimeException | LinkageError failure) {
            fail(failure);
            return EventTime.END;
        }
    }

    /** Tells the operator its inputs' watermark, if there is news. One with no inputs is told of the end at once. */
    void advance() {
        long least = EventTime.END;
        for (Node input : inputs) {
            least = input.isAwaited() ? Math.min(least, input.watermark()) : least;
        }
        if (least > told || (least != EventTime.END && deadline() == Operator.EVERY_ROW)) {
            told = least;
            guarded(() -> {
                long own = operator.advance(told, this);
                watermark = told == EventTime.END ? told : Math.max(watermark, Math.min(own, told));
            });
        }
    }

    @Override
    long watermark() {
        return watermark;
    }

    @Override
    boolean isCaughtUp() {
        for (Node input : inputs) {
            if (!input.isCaughtUp()) {
                return false;
            }
        }
        return true;
    }

    @Override
    boolean isAwaited() {
        return awaited || !isCaughtUp();
    }

    @Override
    long footprint() {
        return operator.footprint();
    }

    @Override
    String title() {
        return "the " + kind + " step";
    }

    @Override
    void release() {
        operator = RETIRED;
    }

    private static Batch notBefore(long time, Batch rows) {
        return new Batch(
                rows.columns(),
                LongStream.of(rows.times()).map(own -> Math.max(own, time)).toArray(),
                rows.retractions());
    }

    private void guarded(Runnable call) {
        try {
            if (isActive()) {
                call.run();
            }
        } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError failure) {
            fail(failure);
        }
    }

    private final class Port implements Output {
        private final int input;

        Port(int input) {
            this.input = input;
        }

        @Override
        public void emit(Batch rows) {
            guarded(() -> {
                operator.accept(
                        input,
                        inputs.get(input) instanceof Step step && !step.awaited ? notBefore(told, rows) : rows,
                        Step.this);
                unweighedRows += rows.size();
                if (unweighedRows >= ROWS_BETWEEN_WEIGHINGS) {
                    unweighedRows = 0;
                    weigh.run();
                }
            });
        }

        @Override
        public void lose(Losses losses) {
            guarded(() -> operator.lose(input, losses, Step.this));
        }
    }
}

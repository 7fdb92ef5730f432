package weir.shedders.steps;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.data.Batch;
import weir.api.data.DoubleColumn;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.load.Shedder;
import weir.api.operator.LoadSheddingContext;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/** Asks the controller for the share and the shedder for the rows, and adds each row's chance. */
final class ChooseRowsToShedOperator implements Operator {
    private final SheddingSpec spec;
    private final String stream;
    private final boolean shared;
    private final LoadSheddingContext load;
    private final Warnings warnings;
    private final Supplier<Shedder.Policy> policies;
    private final Map<String, Evaluator> arguments = new HashMap<>();
    private final List<Evaluator> leaf;
    private final List<Evaluator> earlier;
    private final ShedRowLossFactory losses;
    private final long seed;
    private final ZoneId zone;
    private Shedder.Policy policy;
    private long offered;
    private long shed;

    ChooseRowsToShedOperator(Plan step, OperatorContext context) {
        spec = SheddingSpec.of(step);
        stream = SheddingSteps.streamOf(step);
        shared = SheddingSteps.isShared(step);
        load = context.load();
        warnings = context.warnings();
        zone = Scan.under(step).stream().anyMatch(Scan::hasLogicalTime) ? ZoneOffset.UTC : context.zone();
        Schema input = step.input().schema();
        spec.arguments().asMap().forEach((name, value) -> {
            if (value instanceof Expression expression) {
                arguments.put(name, context.compile(expression, input));
            }
        });
        leaf = context.compile(spec.leaf(), input);
        earlier = context.compile(step.parameters().list(SheddingSpec.EARLIER, Expression.class), input);
        losses = new ShedRowLossFactory(step, context.zone());
        // Two shedders with one seed must not make the same draws.
        seed = BatchOfferedToShedder.mix(BatchOfferedToShedder.mix(spec.seed())
                + SheddingSteps.chanceOf(step).name().toLowerCase(Locale.ROOT).hashCode());
        Shedder shedder = context.requirePlugin(Shedder.class, spec.shedder(), Place.NOWHERE);
        policies = () -> shedder.policy(withFallbacks(spec.arguments(), shedder));
        policy = policies.get();
        if (spec.maxLatency() > 0 && Scan.under(step).stream().allMatch(Scan::finite)) {
            warnings.warn(
                    "finite inputs with a max_latency",
                    stream
                            + " is finite and so has no latency, and max_latency sheds none of it; to shed, give a fixed drop, as in drop = 0.3");
        }
    }

    /** A shedder that took over the name may have parameters that the plan knows nothing of. */
    private static Parameters withFallbacks(Parameters given, Shedder shedder) {
        Parameters all = given;
        for (Parameter parameter : shedder.describe().parameters()) {
            if (!all.has(parameter.name()) && parameter.fallback() != null) {
                all = all.with(parameter.name(), Options.NONE.value(parameter));
            }
        }
        return all;
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        int[] left = leftByEarlier(rows);
        double[] chances = choose(left == null ? rows : rows.take(left));
        if (shared) {
            load.agree(losses.numbers(rows), rows.times(), chances, lost -> losses.of(rows, lost));
        }
        count(chances);
        out.emit(rows.plus(List.of(column(chances, left, rows.size()))));
    }

    /** Null for all. */
    private int @Nullable [] leftByEarlier(Batch rows) {
        int[] left = null;
        for (Evaluator chance : earlier) {
            var chances = (DoubleColumn) chance.evaluate(rows);
            left = (left == null ? IntStream.range(0, rows.size()) : IntStream.of(left))
                    .filter(row -> !DropShedRowsKind.isShed(chances, row))
                    .toArray();
        }
        return left;
    }

    private double[] choose(Batch rows) {
        double share = spec.maxLatency() == 0 ? spec.drop() : load.shareToDrop();
        if (share == 0 || rows.isEmpty()) {
            var all = new double[rows.size()];
            Arrays.fill(all, 1);
            return all;
        }
        double[] chances = policy.choose(new BatchOfferedToShedder(rows, share, arguments, leaf, seed, offered, zone))
                .clone();
        boolean fit = chances.length == rows.size();
        for (double chance : chances) {
            fit &= !(chance < 0 || chance > 1);
        }
        if (!fit) {
            throw new RunException(
                    "the shedder " + spec.shedder() + " must answer with one probability from 0 to 1 for each row");
        }
        return chances;
    }

    private void count(double[] chances) {
        int dropped = 0;
        for (double chance : chances) {
            dropped += chance == Shedder.DROP ? 1 : 0;
        }
        if (!shared && shed == 0 && dropped > 0 && spec.maxLatency() > 0) {
            warnings.tell(owner() + " has begun to shed rows of " + stream + ", to keep to its max_latency");
        }
        offered += chances.length;
        shed += dropped;
        load.count(chances.length, dropped, shed);
    }

    /** The rows that an earlier shedder took count as kept. */
    private static DoubleColumn column(double[] chances, int @Nullable [] places, int size) {
        double[] all = chances;
        if (places != null) {
            all = new double[size];
            Arrays.fill(all, 1);
            for (int row = 0; row < places.length; row++) {
                all[places[row]] = chances[row];
            }
        }
        var unknown = new boolean[size];
        boolean any = false;
        for (int row = 0; row < size; row++) {
            unknown[row] = Double.isNaN(all[row]);
            any |= unknown[row];
        }
        return new DoubleColumn(all, any ? unknown : null);
    }

    /** The stream's summary has no line for what one query has shed. */
    @Override
    public long advance(long watermark, Output out) {
        if (watermark == EventTime.END && !shared && shed > 0) {
            warnings.tell(
                    String.format(Locale.ROOT, "%s has shed %,d of %,d rows of %s", owner(), shed, offered, stream));
        }
        return watermark;
    }

    private String owner() {
        return spec.owner().isEmpty() ? "the shedder " + spec.shedder() : spec.owner();
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(offered);
        out.writeLong(shed);
        out.writeString(spec.call());
        var own = new StateWriter();
        policy.save(own);
        out.writeBytes(own.toBytes());
    }

    /** What another shedder has learnt is of no use to this one, and no window rests on it. */
    @Override
    public void restore(StateReader in) {
        offered = in.readLong();
        shed = in.readLong();
        load.count(0, 0, shed);
        boolean isOwn = in.readString().equals(spec.call());
        byte[] state = in.readBytes();
        if (isOwn && state.length > 0 && !takes(new StateReader(state, 1))) {
            policy = policies.get();
            warnings.warn(
                    "shedders that start anew",
                    "the shedder " + spec.shedder() + " of " + stream
                            + " cannot read what its forerunner had learnt, and starts anew");
        }
    }

    private boolean takes(StateReader state) {
        try {
            policy.restore(state);
            return state.isAtEnd();
        } catch (RuntimeException unreadable) {
            return false;
        }
    }

    @Override
    public long footprint() {
        return 0;
    }
}

package weir.scripts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.plugin.Surroundings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.kit.WrappedOperatorKind;

/** Weighs an operator as it runs, by all the fields and elements that it can reach, and not by its own estimate. */
final class OperatorSizeMeter implements Operator {
    /** Its nodes lead to every other step, and to the sources. */
    private static final String GRAPH = "weir.engine.runtime.graph";

    private final Operator operator;
    private final BiConsumer<Long, Long> weights;
    private final long interval;
    private long next;

    private OperatorSizeMeter(Operator operator, BiConsumer<Long, Long> weights, long interval) {
        this.operator = operator;
        this.weights = weights;
        this.interval = interval;
    }

    /** @param weights takes a watermark and the weight there, about once in each interval of event time */
    static OperatorKind under(OperatorKind kind, BiConsumer<Long, Long> weights, long interval) {
        return new WrappedOperatorKind(
                kind, (step, context) -> new OperatorSizeMeter(kind.create(step, context), weights, interval));
    }

    @Override
    public long advance(long watermark, Output out) {
        long own = operator.advance(watermark, out);
        if (watermark >= next && watermark != EventTime.END) {
            next = watermark + interval;
            weights.accept(watermark, weigh(operator, Collections.newSetFromMap(new IdentityHashMap<>())));
        }
        return own;
    }

    private static long weigh(Object value, Set<Object> seen) {
        if (value == null
                || value instanceof Surroundings
                || value instanceof Plan
                || value.getClass().getPackageName().equals(GRAPH)
                || !seen.add(value)) {
            return 1;
        }
        if (value.getClass().isArray() && !(value instanceof Object[])) {
            return java.lang.reflect.Array.getLength(value);
        }
        long weight = value instanceof BitSet bits ? bits.size() / Long.SIZE : 1;
        for (Object part : partsOf(value)) {
            weight += weigh(part, seen);
        }
        return weight;
    }

    private static List<Object> partsOf(Object value) {
        var parts = new ArrayList<Object>();
        if (value instanceof Object[] array) {
            parts.addAll(Arrays.asList(array));
        } else if (value instanceof Collection<?> collection) {
            parts.addAll(collection);
        } else if (value instanceof Map<?, ?> map) {
            parts.addAll(map.keySet());
            parts.addAll(map.values());
        }
        for (Class<?> type = value.getClass(); type.getName().startsWith("weir."); type = type.getSuperclass()) {
            for (java.lang.reflect.Field field : type.getDeclaredFields()) {
                if (!java.lang.reflect.Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    try {
                        parts.add(field.get(value));
                    } catch (IllegalAccessException impossible) {
                        throw new IllegalStateException(impossible);
                    }
                }
            }
        }
        return parts;
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        operator.accept(input, rows, out);
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        operator.lose(input, losses, out);
    }

    @Override
    public long deadline() {
        return operator.deadline();
    }

    @Override
    public void save(StateWriter out) {
        operator.save(out);
    }

    @Override
    public void restore(StateReader in) {
        operator.restore(in);
    }

    @Override
    public long footprint() {
        return operator.footprint();
    }
}

package weir.kit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import weir.api.algebra.Lag;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.syntax.Script;
import weir.engine.planner.stored.PlanCodec;

/**
 * Holds the operators of a script to their contract: no split into batches, and no save and restore, changes its output, and none reads
 * more than its lineage says.
 */
public final class Kit {
    private static final List<Integer> BATCH_SIZES = List.of(1, 3, 1024);

    private final Workbench bench;
    private final Set<String> used = ConcurrentHashMap.newKeySet();

    public Kit(Workbench bench) {
        this.bench = bench;
    }

    /**
     * Runs a script plainly, and then shaken, with batches of several sizes.
     *
     * @throws AssertionError if any run gives other rows, in another order, or at other times
     * @throws weir.api.problem.RunException if an operator breaks its watermark, its schema, its lineage or its properties
     */
    public Outcome check(Script script, Map<String, String> settings) {
        return check(session -> session.prepare(script), settings, script.text().hashCode());
    }

    /** The same for any job that is prepared in a new session, such as a watch. */
    public Outcome check(Function<Session, Job> work, Map<String, String> settings) {
        return check(work, settings, 0);
    }

    /** One shaken run. */
    public Outcome shaken(Script script, Map<String, String> settings, int batchSize, long seed) {
        return shaken(session -> session.prepare(script), settings, batchSize, seed);
    }

    private Outcome check(Function<Session, Job> work, Map<String, String> settings, long seed) {
        Outcome plain = bench.run(work, settings);
        for (int size : BATCH_SIZES) {
            compare(plain, shaken(work, settings, size, seed), size);
        }
        return plain;
    }

    private Outcome shaken(Function<Session, Job> work, Map<String, String> settings, int batchSize, long seed) {
        var sized = new HashMap<>(settings);
        sized.put("batch_size", Integer.toString(batchSize));
        return bench.wrapping(kind ->
                        new WrappedOperatorKind(kind, (step, context) -> shake(kind, step, context, seed + batchSize)))
                .run(work, sized);
    }

    private Operator shake(OperatorKind kind, Plan step, OperatorContext context, long seed) {
        used.add(step.kind());
        Plan stored = PlanCodec.read(PlanCodec.write(step));
        if (!stored.equals(step)) {
            throw new AssertionError("the plan of " + step.kind() + " does not survive being stored");
        }
        Supplier<Operator> maker = () -> kind.create(stored, context);
        var stressedOperator = new OperatorContractStressWrapper(
                step,
                context.properties(step),
                maker,
                new SplittableRandom(seed ^ step.kind().hashCode()));
        Lineage lineage = step.is(Lag.KIND) ? Lag.of(step) : kind.lineage(step);
        return DeclaredLineageCheck.appliesTo(step, lineage)
                ? new DeclaredLineageCheck(step, lineage, stressedOperator, maker, context)
                : stressedOperator;
    }

    private static void compare(Outcome plain, Outcome shaken, int size) {
        if (!plain.rows().equals(shaken.rows()) || !plain.times().equals(shaken.times())) {
            throw new AssertionError("shaken, with batch_size " + size + ", the script gave\n" + shaken.csv() + "at "
                    + shaken.times() + "\nand not\n" + plain.csv() + "at " + plain.times());
        }
    }

    /** The kinds of operator that have been shaken so far. */
    public Set<String> shakenKinds() {
        return Set.copyOf(used);
    }
}

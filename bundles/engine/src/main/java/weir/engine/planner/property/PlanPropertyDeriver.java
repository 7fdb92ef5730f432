package weir.engine.planner.property;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AsofJoin;
import weir.api.algebra.Filter;
import weir.api.algebra.Frame;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Scan;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.algebra.Unnest;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.operator.Lineage;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.api.window.RowWindow;
import weir.api.window.WindowKind;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.MissingPluginException;
import weir.engine.planner.plugins.PluginRegistrySnapshot;

/** Derives each distinct step's properties once, from its inputs' and from what its kind declares. */
public final class PlanPropertyDeriver implements PlanPropertyLookup {
    /** A watch asks about hundreds of thousands of plans, and keeps none of them. */
    private static final int MOST_KEPT = 4096;

    private final Function<Plan, Optional<OperatorKind>> kinds;
    private final Predicate<WindowCall> evicts;
    private final Map<Plan, PlanProperties> derived = new HashMap<>();

    /**
     * @param kinds finds the kind that runs a step outside the algebra
     * @param evicts whether rows leave a continuous window
     */
    PlanPropertyDeriver(Function<Plan, Optional<OperatorKind>> kinds, Predicate<WindowCall> evicts) {
        this.kinds = kinds;
        this.evicts = evicts;
    }

    /** For planning and explaining. A step whose plug-in is not on offer declares nothing. */
    public static PlanPropertyLookup lenient(Supplier<PluginRegistrySnapshot> plugins) {
        return new PlanPropertyDeriver(
                step -> plugins.get().operatorFor(step),
                window -> plugins.get()
                        .find(ExtensionPoint.WINDOW, window.name())
                        .map(kind -> evicts(kind, window))
                        .orElse(true));
    }

    /**
     * For making an operator, whose state is laid out by the answers. It throws a {@link MissingPluginException} rather than guess,
     * but for a table, whose steps may have run and gone.
     */
    public static PlanPropertyLookup strict(Supplier<PluginRegistrySnapshot> plugins) {
        return new PlanPropertyDeriver(
                step -> {
                    Optional<OperatorKind> kind = plugins.get().operatorFor(step);
                    if (kind.isEmpty() && !Scan.readsOnlyTables(step)) {
                        throw new MissingPluginException(ExtensionPoint.OPERATOR, step.kind());
                    }
                    return kind;
                },
                window -> evicts(
                        plugins.get()
                                .find(ExtensionPoint.WINDOW, window.name())
                                .orElseThrow(() -> new MissingPluginException(ExtensionPoint.WINDOW, window.name())),
                        window));
    }

    private static boolean evicts(WindowKind kind, WindowCall window) {
        return ((RowWindow) kind).policy(window.arguments()).evicts();
    }

    @Override
    public PlanProperties properties(Plan plan) {
        if (derived.size() > MOST_KEPT && !derived.containsKey(plan)) {
            derived.clear();
        }
        return cached(plan);
    }

    private PlanProperties cached(Plan step) {
        PlanProperties properties = derived.get(step);
        if (properties == null) {
            var inputs = new ArrayList<PlanProperties>(step.inputs().size());
            for (Plan input : step.inputs()) {
                inputs.add(cached(input));
            }
            properties = derive(step, inputs);
            derived.put(step, properties);
        }
        return properties;
    }

    private PlanProperties derive(Plan step, List<PlanProperties> inputs) {
        Lineage view = viewOf(step);
        OperatorKind kind = view == null ? kinds.apply(step).orElse(null) : null;
        Lineage lineage = view != null ? view : kind != null ? kind.lineage(step) : lineageWithoutKind(step);
        var declared = new StepPropertyCollector(step, lineage, inputs);
        lineage.declare(declared);
        if (lineage instanceof WindowStep window
                && window.shape() == WindowStep.Shape.CONTINUOUS
                && evicts.test(window.window())) {
            declared.retracts(true);
        }
        if (kind != null) {
            kind.declare(step, declared);
        }
        return declared.derive();
    }

    /** A step of the algebra means the same whichever kind runs it, and whether or not one is on offer. */
    private static @Nullable Lineage viewOf(Plan step) {
        return switch (step.kind()) {
            case Scan.KIND -> Scan.of(step);
            case Project.KIND -> Project.of(step);
            case Filter.KIND -> Filter.of(step);
            case TimeSort.KIND -> new TimeSort(step.input());
            case Lag.KIND -> Lag.of(step);
            case Unnest.KIND -> Unnest.of(step);
            case Union.KIND -> Union.of(step);
            case WindowStep.KIND -> WindowStep.of(step);
            case Aggregate.KIND -> Aggregate.of(step);
            case Rank.KIND -> Rank.of(step);
            case AsofJoin.KIND -> AsofJoin.of(step);
            case Frame.KIND -> Frame.of(step);
            case Join.KIND -> Join.of(step);
            case RelationChanges.KIND -> RelationChanges.of(step);
            default -> null;
        };
    }

    /** One that adds no column is a declaration's note, which a rewrite will remove. */
    private static Lineage lineageWithoutKind(Plan step) {
        return step.carriedInputs() == 1 && step.own().size() == 0 ? new Lineage.RowByRow() : new Lineage.Undeclared();
    }
}

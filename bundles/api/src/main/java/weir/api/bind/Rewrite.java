package weir.api.bind;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Plan;
import weir.api.plugin.Plugin;

/**
 * A small, named change to a query's plan. Within a phase, rewrites take turns in the order of their names.
 *
 * <p>A marker stands in the expressions of the step that needs its value, and speaks of that step's input: in SELECT or
 * HAVING over an aggregate, of the groups; in the aggregate's own arguments, of the rows. The last step of a plan is a
 * {@code Project}, so columns can be added anywhere below it.
 */
@ConsumerType
public interface Rewrite extends Plugin {
    /** When a rewrite runs, after names are bound and views inlined. */
    enum Phase {
        /** Once, to add columns to rows. */
        ADD_COLUMNS,
        /** Once, to add steps that say something of the results. No marker may be left after it. */
        ANNOTATE,
        /** Again and again until no rewrite changes anything; not at all if the optimiser is off. */
        OPTIMISE,
        /** Once, to pick the form in which steps run. */
        IMPLEMENT
    }

    Phase phase();

    /**
     * Whether some step keeps other state for it, and the plan would be right without it. A running query that is planned again then gets
     * it only if it had it, so that its state still fits. Whatever its phase, it is left out if the optimiser is off.
     */
    default boolean changesState() {
        return false;
    }

    /** The whole plan, changed or not, with the same schema. */
    Plan apply(Plan plan, PlanContext context);
}

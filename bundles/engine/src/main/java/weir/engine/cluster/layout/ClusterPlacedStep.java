package weir.engine.cluster.layout;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Project;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/**
 * The rows of a step that has been given its place.
 *
 * @param keys by which they are divided among shards; none if that is not known, or they are not
 * @param orderColumns for {@link KnownOrder#SORTED} rows in several tasks, the added columns that settle ties in time
 */
record ClusterPlacedStep(
        Plan plan, ClusterStepLocation location, List<Expression> keys, KnownOrder order, List<String> orderColumns) {
    private static final String ORDER_COLUMN = "$order";

    /** What is known of the order that one task would give them in. */
    enum KnownOrder {
        /** By event time. */
        SORTED,
        /** Any will do, as among the partitions of a topic. */
        FREE,
        /** One task has them in it, but that of several cannot be put together. */
        OPAQUE
    }

    ClusterPlacedStep(Plan plan, ClusterStepLocation location, KnownOrder order) {
        this(plan, location, List.of(), order, List.of());
    }

    /** Whether another task can get them in their order. */
    boolean canTravel() {
        return !location.divided() || order != KnownOrder.OPAQUE;
    }

    /** The same rows, which are in order of time in each task, with a number that keeps their ties as they are. */
    ClusterPlacedStep numbered() {
        return new ClusterPlacedStep(
                RowOrderNumberKind.plan(plan, ORDER_COLUMN), location, keys, KnownOrder.SORTED, List.of(ORDER_COLUMN));
    }

    /** The same rows, with copies of the columns that they are sorted by, which later steps may drop. */
    ClusterPlacedStep sortedBy(List<String> columns) {
        Project copying = Project.keeping(plan);
        var copies = new ArrayList<String>();
        for (String column : columns) {
            copies.add(ORDER_COLUMN + (copies.size() + 1));
            copying = copying.plus(new Assignment(
                    copies.get(copies.size() - 1),
                    Expression.Reference.to(plan.schema().field(column))));
        }
        return new ClusterPlacedStep(copying.plan(), location, keys, KnownOrder.SORTED, copies);
    }

    /** The rows in the tasks of a stage, each of which has its own in order. */
    ClusterPlacedStep sentTo(int stage, ExchangeStep.Partitioning route, List<Expression> by) {
        var exchange = new ExchangeStep(plan, stage, route, by);
        boolean mingles = location.divided() && route != ExchangeStep.Partitioning.SAME && !orderColumns.isEmpty();
        return new ClusterPlacedStep(
                mingles ? OrderedMergeKind.plan(exchange.plan(), orderColumns) : exchange.plan(),
                exchange.destination(),
                route == ExchangeStep.Partitioning.SAME ? keys : by,
                order,
                orderColumns);
    }

    /** Its plan without the added columns, which would tell equal rows apart. */
    Plan bare() {
        return orderColumns.isEmpty()
                ? plan
                : new Project(
                                plan,
                                Project.keeping(plan).columns().stream()
                                        .filter(column -> !orderColumns.contains(column.name()))
                                        .toList())
                        .plan();
    }

    /** The rows of a step that reads these in the same tasks, and keeps their order. */
    ClusterPlacedStep through(Plan step) {
        if (!step.is(Project.KIND)) {
            boolean carries = step.carriedInputs() > 0;
            return carries
                    ? new ClusterPlacedStep(step, location, keys, order, orderColumns)
                    : new ClusterPlacedStep(step, location, KnownOrder.OPAQUE);
        }
        Project project = Project.of(step);
        List<Expression> renamed = keys.stream()
                .flatMap(key -> Project.of(step).columns().stream()
                        .filter(column -> column.expression().equals(key))
                        .limit(1))
                .<Expression>map(column -> Expression.Reference.to(column.field()))
                .toList();
        for (String column : orderColumns) {
            project = project.plus(Assignment.keep(plan.schema().field(column)));
        }
        return new ClusterPlacedStep(
                project.plan(), location, renamed.size() == keys.size() ? renamed : List.of(), order, orderColumns);
    }
}

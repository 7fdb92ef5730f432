package weir.engine.cluster.layout;

import java.util.List;
import java.util.stream.Collectors;
import weir.api.data.BatchBuilder;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.StepPropertyDeclarer;
import weir.engine.runtime.context.ClusterTaskAssignment;
import weir.engine.runtime.context.RuntimeOperatorContext;
import weir.support.keys.KeyPartitioner;

/**
 * The step at which rows pass to the tasks of a later stage. A table is at hand everywhere, so over one it only keeps a shard's own rows.
 *
 * @param keys for {@link Partitioning#KEYS}
 */
public record ExchangeStep(Plan input, int stage, Partitioning route, List<Expression> keys) {
    public static final String KIND = "exchange";

    /** Which tasks get a row. */
    public enum Partitioning {
        /** The stage's one task, which is hosted by shard 0. */
        ONE,
        KEYS,
        ALL,
        /** The shard that has the sender's number. */
        SAME
    }

    public static ExchangeStep of(Plan step) {
        Parameters parameters = step.parameters();
        return new ExchangeStep(
                step.input(),
                (int) parameters.integer("stage"),
                Partitioning.valueOf(parameters.text("route")),
                parameters.list("keys", Expression.class));
    }

    public ClusterStepLocation destination() {
        return ClusterStepLocation.of(stage, route != Partitioning.ONE);
    }

    Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("stage", (long) stage)
                .with("route", route.name())
                .with("keys", keys)
                .with(CommonParameters.UNAWAITED, input.parameters().flag(CommonParameters.UNAWAITED));
        return Plan.carrying(KIND, parameters, List.of(input), Schema.EMPTY);
    }

    static final class ExchangeKind implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of(KIND, "On a cluster, passes rows to the tasks that need them.");
        }

        @Override
        public Operator.Stateless create(Plan step, OperatorContext context) {
            List<Evaluator> keys = context.compile(of(step).keys, step.schema());
            ClusterTaskAssignment assignment =
                    ((RuntimeOperatorContext) context).assignment().orElseThrow();
            return (input, rows, out) -> {
                // A copy, or the shard would keep the dictionary of all shards' texts.
                var own = new BatchBuilder(step.schema().types());
                own.addAll(rows.take(KeyPartitioner.rowsOf(
                        assignment.number(), assignment.peers(), Evaluator.evaluateAll(keys, rows), rows.size())));
                out.emit(own.build());
            };
        }

        @Override
        public void declare(Plan step, StepPropertyDeclarer properties) {
            properties.delay(0, 0);
        }

        @Override
        public String explain(Plan step) {
            ExchangeStep exchange = of(step);
            return switch (exchange.route) {
                case ONE -> "to one task";
                case KEYS ->
                    exchange.keys.stream().map(Expression::toString).collect(Collectors.joining(", ", "by ", ""));
                case ALL -> "to every shard";
                case SAME -> "to the same shard";
            };
        }
    }
}

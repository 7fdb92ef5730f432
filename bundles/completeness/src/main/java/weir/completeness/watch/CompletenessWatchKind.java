package weir.completeness.watch;

import static java.util.stream.Collectors.joining;

import java.util.List;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.data.Type;
import weir.api.engine.Session;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.completeness.evaluation.EmptyWindowCountLimit;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.roster.RosterHierarchy;
import weir.completeness.scope.LabelScopeWithInputs;

/** The step behind {@link Session#watch}. It reads the evidence of the queries' streams, and none of the queries' own steps run. */
public final class CompletenessWatchKind implements OperatorKind {
    public static final String KIND = "watch";

    private static final Parameter INTERVAL = Parameter.withDefault(
            "watch_interval",
            Parameter.Kind.DURATION,
            "50 ms",
            "how much event time a watch lets pass between two looks at the evidence");

    private final EvidenceKindRegistry kinds;

    public CompletenessWatchKind(EvidenceKindRegistry kinds) {
        this.kinds = kinds;
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Notices of how complete the windows of some queries are, which are not run.")
                .reading(INTERVAL, EmptyWindowCountLimit.MOST);
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        WatchedQueries watched = WatchedQueryFinder.find(arguments.relations(), context);
        List<Type> times = watched.ledgerInputs().stream()
                .map(account -> RosterHierarchy.timeType(account.stream()))
                .distinct()
                .toList();
        if (times.size() != 1) {
            throw new ScriptException(
                    arguments.callee().place(),
                    times.isEmpty()
                            ? "a watch needs a query; give it at least one"
                            : "some of these streams count time in ticks, and others do not; watch them apart");
        }
        return watched.plan(KIND, WatchNoticeBuffer.schema(times.get(0)));
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        WatchedQueries watched = WatchedQueries.of(step);
        long interval = watched.ledgerInputs().get(0).stream().hasLogicalTime()
                ? 1
                : Math.max(1, context.settings().duration(INTERVAL).length());
        return new CompletenessWatchOperator(watched, interval, step.schema(), kinds, context);
    }

    @Override
    public String explain(Plan step) {
        WatchedQueries watched = WatchedQueries.of(step);
        return watched.queries().size() + " queries, from "
                + watched.ledgerInputs().stream()
                        .map(EvidenceLedgerInputs::inWords)
                        .collect(joining("; "));
    }

    @Override
    public boolean growsWithoutBound(Plan step) {
        return LabelScopeWithInputs.of(step, 0).scope().reachesAllTheWayBack();
    }
}

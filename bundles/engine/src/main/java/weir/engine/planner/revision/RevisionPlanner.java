package weir.engine.planner.revision;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;

/**
 * Chooses how late rows and corrections reach a query under EMIT CHANGES. Where every step takes rows in any order, the streams are simply read
 * with LATE as their slack. Any other plan goes into a {@link RevisionStep}, since it would wait for all that time.
 */
public final class RevisionPlanner {
    private final PlanPropertyLookup lookup;
    private final UnaryOperator<Plan> rewrite;

    /** @param rewrite takes a bound plan through all the rewrites */
    public RevisionPlanner(PlanPropertyLookup lookup, UnaryOperator<Plan> rewrite) {
        this.lookup = lookup;
        this.rewrite = rewrite;
    }

    /** Whether a query's bound plan ends in EMIT CHANGES. */
    public static boolean revises(Plan bound) {
        return !bound.inputs().isEmpty()
                && bound.input().is(RelationChanges.KIND)
                && RelationChanges.of(bound.input()).give() == RelationChanges.Give.OP;
    }

    /** The finished plan of any query. */
    public Plan plan(Plan bound) {
        return revises(bound)
                        && !mapStreams(bound, RevisionPlanner::withRevisions).equals(bound)
                ? revising(bound)
                : rewrite.apply(bound);
    }

    private Plan revising(Plan bound) {
        if (Scan.under(bound).stream().noneMatch(RevisionPlanner::hasCorrections)) {
            Plan direct =
                    rewrite.apply(mapStreams(bound, Scan::withLateRows).transform(RevisionPlanner::asEarlyAsBefore));
            if (givesRowsAtOnce(direct)
                    && (lookup.properties(direct).lookahead().isEmpty() || areEquallyLate(bound))) {
                return direct;
            }
        }
        var inputOf = new HashMap<Plan, Plan>();
        Plan nested = nested(bound, UnaryOperator.identity(), inputOf);
        if (lookup.properties(nested).lookahead().orElse(0) > 0) {
            nested = nested(bound, RevisionPlanner::withMarks, inputOf);
        }
        var inputs = new ArrayList<Plan>();
        Plan standingIn = nested.transform(step -> {
            if (!step.is(Scan.KIND)) {
                return step;
            }
            inputs.add(inputOf.getOrDefault(step, step));
            return RevisionStep.standIn(alreadyViewed(Scan.of(step)).plan(), inputs.size() - 1);
        });
        return new RevisionStep(inputs, standingIn).plan();
    }

    /** @param inputOf takes the input that each of its scans stands for */
    private Plan nested(Plan bound, UnaryOperator<Scan> change, Map<Plan, Plan> inputOf) {
        return rewrite.apply(mapStreams(bound, scan -> {
            Scan given = withRevisions(scan);
            Scan fed = change.apply(alreadyViewed(given));
            inputOf.put(fed.plan(), given.plan());
            return fed;
        }));
    }

    /** A replay gives rows in order of time, but whether one is evidence for an earlier window depends on the watermark that it met. */
    private static Scan withMarks(Scan scan) {
        if (scan.slack() == null || scan.isPartitioned()) {
            return scan;
        }
        Schema marked = scan.schema().plus(Schema.of(new Field(Scan.MARK, Type.BIGINT)));
        return new Scan(scan.name(), marked, false, scan.finite(), scan.timeColumn(), scan.slack(), scan.source());
    }

    /** With no SLACK a stream is sorted, and its corrections come along with the rows that they replace. */
    private static boolean hasCorrections(Scan scan) {
        return scan.givesLastVersions() && scan.slack() != null;
    }

    private static Scan withRevisions(Scan scan) {
        return hasCorrections(scan) ? scan.withLateRows().withAllVersions() : scan.withLateRows();
    }

    /** A scan with the same slack, whose rows are passed on as they are given. */
    private static Scan alreadyViewed(Scan scan) {
        Parameters source = scan.asDeclared().withAllVersions().source().with(Scan.LATE, null);
        return new Scan(
                scan.name(), scan.schema(), scan.table(), scan.finite(), scan.timeColumn(), scan.slack(), source);
    }

    /** A window's rows first appear when the latest time passes its end, however far behind the watermark is. */
    private static Plan asEarlyAsBefore(Plan step) {
        WindowStep window = step.is(WindowStep.KIND) ? WindowStep.of(step) : null;
        if (window == null || window.earlyBy() == null) {
            return step;
        }
        long later = Scan.under(step).stream()
                .filter(Scan::takesLateRows)
                .mapToLong(Scan::lateBeyondSlack)
                .max()
                .orElse(0);
        return new WindowStep(
                        window.input(),
                        window.window(),
                        window.shape(),
                        window.partitionBy(),
                        window.bounds(),
                        window.earlyBy() + later)
                .plan();
    }

    /** A label reads evidence up to the least of the watermarks, so a stream with less LATE than another would prove nothing for that long. */
    private static boolean areEquallyLate(Plan bound) {
        return Scan.under(bound).stream()
                        .filter(scan -> !scan.table())
                        .map(Scan::lateBeyondSlack)
                        .distinct()
                        .count()
                == 1;
    }

    private boolean givesRowsAtOnce(Plan planned) {
        return planned.steps().stream()
                .filter(step -> step.is(RelationChanges.KIND))
                .map(RelationChanges::of)
                .filter(changes -> changes.give() == RelationChanges.Give.OP)
                .allMatch(changes -> changes.extent() != RowGrouping.INSTANT
                        && !lookup.properties(changes.input()).holdsRowsBack());
    }

    /** Changes each stream's scan, but for those under DROPPED, which shows the rows past the slack whatever became of them. */
    public static Plan mapStreams(Plan plan, UnaryOperator<Scan> change) {
        var changed = new HashMap<Plan, Plan>();
        for (Plan step : plan.steps()) {
            changed.put(
                    step,
                    step.is(SheddingSteps.DROPPED)
                            ? step
                            : step.is(Scan.KIND) && !Scan.of(step).table()
                                    ? change.apply(Scan.of(step)).plan()
                                    : step.withInputs(step.inputs().stream()
                                            .map(input -> requireNonNull(changed.get(input)))
                                            .toList()));
        }
        return requireNonNull(changed.get(plan));
    }
}

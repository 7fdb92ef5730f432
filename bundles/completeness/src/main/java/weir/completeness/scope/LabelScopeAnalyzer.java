package weir.completeness.scope;

import static weir.completeness.scope.GroupedTimeExpressions.Narrowing.ALL;
import static weir.completeness.scope.GroupedTimeExpressions.Narrowing.NOTHING;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.AsofJoin;
import weir.api.algebra.Filter;
import weir.api.algebra.Frame;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.algebra.Unnest;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.operator.Reach;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.property.PlanProperties;
import weir.api.syntax.JoinType;
import weir.api.syntax.PlanVersionSetting;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.WindowLookup;
import weir.completeness.kinds.DeclaredEvidence;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.roster.RosterHierarchy;

/**
 * Follows the required rows from a step down to the streams, one rule for each lineage. The promise rests on these rules: if
 * the leaves and times that come out are complete, the required rows are the true ones.
 */
public final class LabelScopeAnalyzer {
    private static final int MOST_PARTS = 256;

    private final PlanContext context;
    private final Place place;
    private final EvidenceLedgerInputIndex inputIndex;
    private final LabelLookbackPlanner lookbacks = new LabelLookbackPlanner();
    private final TablePeriodPlanner tables = new TablePeriodPlanner();

    /** That version followed fewer columns down, and so found fewer histories. */
    private final boolean asVersion1;

    private int parts;

    /** Whether a label can wait for the evidence of later rows, which a watch cannot. */
    private boolean canWait = true;

    /** Whether the steps passed so far can give a row for a window in which the step at hand gives none. */
    private boolean mayBeAbsent;

    private LabelScopeAnalyzer(EvidenceLedgerInputIndex inputIndex, PlanContext context, Place place) {
        this.inputIndex = inputIndex;
        this.context = context;
        this.place = place;
        asVersion1 = PlanVersionSetting.isVersion1(context.settings());
    }

    /**
     * The basis for labelling a plan's rows.
     *
     * @param covered the columns whose values the label speaks of
     * @throws ScriptException if no window or aggregate made them
     */
    public static LabelScopeWithInputs ofRows(Plan rows, Set<String> covered, PlanContext context, Place place) {
        List<Assignment> pins =
                rows.schema().fields().stream().map(Assignment::keep).toList();
        return new LabelScopeAnalyzer(new EvidenceLedgerInputIndex(), context, place)
                .from(
                        rows,
                        ResultRowDependencies.of(
                                pins,
                                PlanVersionSetting.isVersion1(context.settings()) ? Set.of() : covered,
                                context.properties(rows).isRelation(),
                                false));
    }

    /** The basis for the groups of an aggregate, whose keys it pins under their names. */
    public static LabelScopeWithInputs ofGroups(Aggregate aggregate, PlanContext context, Place place) {
        var required = ResultRowDependencies.of(aggregate.keys(), Set.of(), false, true);
        return new LabelScopeAnalyzer(new EvidenceLedgerInputIndex(), context, place)
                .from(aggregate.input(), over(aggregate.extent(), required));
    }

    /** The scope of all that a plan gives at one time, whatever the groups. Its lookbacks are not kept. */
    public static LabelScope ofAllRows(
            Plan rows, EvidenceLedgerInputIndex inputIndex, PlanContext context, Place place) {
        var analyzer = new LabelScopeAnalyzer(inputIndex, context, place);
        analyzer.mayBeAbsent = true;
        analyzer.canWait = false;
        return analyzer.down(
                rows,
                ResultRowDependencies.of(
                        List.of(),
                        LabelledColumnFinder.ofResult(rows),
                        context.properties(rows).isRelation(),
                        true));
    }

    private LabelScopeWithInputs from(Plan rows, ResultRowDependencies required) {
        LabelScope scope = down(rows, required, null);
        return new LabelScopeWithInputs(scope, inputIndex.all(), lookbacks.all(), tables.inputs());
    }

    private LabelScope down(Plan step, ResultRowDependencies required) {
        return down(step, required, null);
    }

    /** @param declared the stream with all its declarations, once the first of them has been passed */
    private LabelScope down(Plan step, ResultRowDependencies required, @Nullable Plan declared) {
        if (isTable(step)) {
            return LabelScope.ofTables();
        }
        Plan stream = declared == null ? step : declared;
        Lineage lineage = Lineage.of(step, context);
        if (lineage instanceof Scan) {
            return part(stream, required.flowing());
        }
        if (step.is(DeclaredEvidence.KIND) || step.is(RosterHierarchy.KIND)) {
            return down(step.input(), required, stream);
        }
        if (lineage instanceof Lineage.Shed) {
            // A ledger can tell whose rows are shed only while they are still the stream's own.
            return RosterHierarchy.streamUnder(step, context).isEmpty()
                    ? new LabelScope.UndeclaredScope()
                    : down(step.input(), required, stream);
        }
        if (declared != null && lineage.dropsRows()) {
            // Nor does it know what the declarations above say of the rows that are dropped here.
            return new LabelScope.UndeclaredScope();
        }
        if (lineage instanceof Project project) {
            return down(step.input(), required.through(step.input(), project.columns(), project.columns()));
        }
        if (lineage instanceof Filter filter) {
            List<Expression> conditions = filter.condition().conjuncts();
            return down(
                    step.input(),
                    required.choosing(required.selector().where(conditions)).testedBy(conditions));
        }
        if (lineage instanceof Lag lag) {
            ResultRowDependencies rows = required.flowing().over(step.input());
            return lag(lag, rows.deciding().contains(lag.value().name()) ? rows.inGroups(false) : rows);
        }
        return lineage.isPerRow() || lineage instanceof Unnest
                ? perRow(step, required, declared)
                : acrossRows(lineage, required);
    }

    private LabelScope acrossRows(Lineage lineage, ResultRowDependencies required) {
        if (lineage instanceof Union union) {
            return union(union, required);
        }
        if (lineage instanceof WindowStep window) {
            return window(window, required);
        }
        if (lineage instanceof Aggregate aggregate) {
            return aggregate(aggregate, required);
        }
        if (lineage instanceof Rank rank) {
            return rank(rank, required);
        }
        if (lineage instanceof Frame frame) {
            return frame(frame, required);
        }
        if (lineage instanceof RelationChanges changes) {
            return changes(changes, required);
        }
        if (lineage instanceof AsofJoin join) {
            return asofJoin(join, required);
        }
        return lineage instanceof Join join ? join(join, required) : new LabelScope.UndeclaredScope();
    }

    private LabelScope part(Plan declared, ResultRowDependencies required) {
        if (!required.grouped()) {
            throw new ScriptException(
                    place,
                    "a row that no window or aggregate made has no label; add a window, such as [TUMBLE 1 HOUR], or an aggregate");
        }
        if (++parts > MOST_PARTS) {
            throw new ScriptException(
                    place,
                    "this label rests on more than " + MOST_PARTS
                            + " readings of streams; ask for it in a smaller subquery");
        }
        int number = inputIndex.numberOf(declared, context);
        EvidenceLedgerInputs ledgerInputs = inputIndex.get(number);
        Span allowed = ConstantTimeBoundFinder.of(required.selector().certain(), ledgerInputs.stream(), context);
        ScopeRowSelector leaves = required.selector()
                .over(ledgerInputs.rosterColumns()::has)
                .mapped(expression -> expression.parts().stream().anyMatch(Expression.Marker.class::isInstance)
                        ? Stream.empty()
                        : Stream.of(expression));
        RosterHierarchy roster = ledgerInputs.hierarchy();
        return StreamPeriodFinder.rulesOf(
                        roster == null
                                ? required
                                : joining(
                                        required,
                                        JoinedTableTests.ofColumns(
                                                roster.table(),
                                                Set.copyOf(roster.columns().names()),
                                                required)),
                        ledgerInputs.stream(),
                        ledgerInputs.rosterColumns(),
                        tables,
                        context)
                .<LabelScope>map(
                        rules -> new LabelScope.StreamScope(number, leaves, allowed.start(), allowed.end(), rules))
                .orElseGet(() -> new LabelScope.JoinScope(List.of(
                        new LabelScope.StreamScope(number, leaves, allowed.start(), allowed.end(), required.rules()),
                        new LabelScope.UndeclaredScope())));
    }

    private ResultRowDependencies joining(ResultRowDependencies required, JoinedTableTests table) {
        return asVersion1 ? required : required.using(required.uses().joining(table));
    }

    /** What is left of a demand on a join for one of its sides, with the tests that compare that side with a table. */
    private ResultRowDependencies side(Join join, boolean isLeft, ResultRowDependencies required) {
        Plan other = isLeft ? join.right() : join.left();
        JoinedTableTests tests = isTable(other)
                ? JoinedTableTests.ofJoin(join, !isLeft, required)
                : JoinedTableTests.ofColumns(null, TablePeriodPlanner.tableColumnsOf(other, context), required);
        return joining(required, tests)
                .over(isLeft ? join.left() : join.right())
                .choosing(
                        isLeft
                                ? JoinScopeRules.left(join, required.selector())
                                : JoinScopeRules.right(join, required.selector()));
    }

    /** A table's rows take the stream's first time, which depends on all that came before. */
    private LabelScope union(Union step, ResultRowDependencies required) {
        boolean hasTable = step.inputs().stream().anyMatch(this::isTable);
        mayBeAbsent = true;
        ResultRowDependencies each = hasTable
                ? required.then(ScopeTimeRangeMapping.EVER).sharing(List.of()).narrowingBy(NOTHING)
                : required;
        return new LabelScope.UnionScope(step.inputs().stream()
                .map(input -> down(input, each))
                .distinct()
                .toList());
    }

    private LabelScope window(WindowStep window, ResultRowDependencies above) {
        boolean continuous = window.shape() == WindowStep.Shape.CONTINUOUS;
        boolean timed = window.shape() == WindowStep.Shape.TIMED;
        ResultRowDependencies withPeriods = (continuous ? above : above.flowing())
                .narrowingBy(timed ? ALL : NOTHING)
                .withPeriods(
                        new Schema(window.bounds().fields().stream().limit(2).toList()),
                        timed ? window.window() : null,
                        tables)
                .orElse(null);
        if (withPeriods == null) {
            return new LabelScope.UndeclaredScope();
        }
        ResultRowDependencies required = withPeriods
                .narrowingBy(NOTHING)
                .inGroups(false)
                .over(window.input())
                .decidedBy(asVersion1 ? List.of() : window.window().arguments().expressions());
        if (timed) {
            return down(
                    window.input(),
                    required.then(
                            new ScopeTimeRangeMapping(ScopeTimeRangeMapping.SpanChange.WINDOWS, 0, window.window())));
        }
        Reach reach = WindowLookup.of(context).reach(window.window());
        if (continuous && reach instanceof Reach.Time time) {
            return down(
                    window.input(),
                    required.then(ScopeTimeRangeMapping.back(
                            time.length() == EventTime.END ? EventTime.END : time.length() - 1)));
        }
        return down(window.input(), lookbacks.ofWindow(window, reach, required).sharing(window.partitionBy()));
    }

    private LabelScope aggregate(Aggregate aggregate, ResultRowDependencies above) {
        var followed = new ArrayList<>(aggregate.keys());
        if (above.isOfWholeInput() && !asVersion1) {
            aggregate.bounds().fields().forEach(bound -> followed.add(Assignment.keep(bound)));
        }
        var all = new ArrayList<>(followed);
        // A measure of another type than its argument, such as a count of times, is no time.
        Set<String> counts = aggregate.measures().stream()
                .filter(measure -> measure.arguments().isEmpty()
                        || measure.arguments().get(0).type() != measure.field().type())
                .map(AggregateCall::name)
                .collect(Collectors.toSet());
        for (AggregateCall measure : aggregate.measures()) {
            Stream.concat(measure.arguments().stream(), Stream.ofNullable(measure.filter()))
                    .forEach(argument -> all.add(new Assignment(measure.name(), argument)));
        }
        ResultRowDependencies required = above.using(
                        above.uses().over(column -> !counts.contains(column)).withTables(JoinedTableTests::widening))
                .through(aggregate.input(), followed, all)
                .groupedBy(aggregate.keys().stream().map(Assignment::expression).toList());
        mayBeAbsent |= aggregate.includeEmpty() != null;
        Plan instants = aggregate.extent() == RowGrouping.INSTANT ? aggregate.openings() : null;
        LabelScope rows = down(aggregate.input(), over(aggregate.extent(), required));
        return instants == null ? rows : fromFirstInstant(rows, instants, required);
    }

    /** An aggregate without keys, and a table's rows in an outer join, stand from the first instant, whichever leaf's row made that. */
    private LabelScope fromFirstInstant(LabelScope rows, Plan instants, ResultRowDependencies required) {
        return new LabelScope.UnionScope(List.of(
                rows,
                down(
                        instants,
                        lookbacks.ofFirstInstant(
                                instants, context.properties(instants).isRelation(), required))));
    }

    private static ResultRowDependencies over(RowGrouping extent, ResultRowDependencies required) {
        return switch (extent) {
            case STEP, REVISED -> required.flowing().inGroups(false);
            case WHOLE -> required.ofWholeInput().inGroups(false);
            case INSTANT -> required.inGroups(true);
        };
    }

    private LabelScope rank(Rank rank, ResultRowDependencies above) {
        ResultRowDependencies required = over(rank.extent(), above.over(rank.input()));
        boolean competing = rank.rowsCompete();
        return down(
                rank.input(),
                (competing
                                ? required.sharing(rank.partitionBy())
                                : required.grouped(required.standing(), above.grouped()))
                        .decidedBy(
                                asVersion1 && !competing
                                        ? List.of()
                                        : rank.orderBy().stream()
                                                .map(Rank.Key::expression)
                                                .toList()));
    }

    /** A row keeps its time, so a frame has a say only if one of its results has. */
    private LabelScope frame(Frame frame, ResultRowDependencies above) {
        Plan input = frame.input();
        RowGrouping extent = frame.extent();
        if (frame.calls().stream().noneMatch(call -> above.deciding().contains(call.name()))) {
            return down(input, above.over(input));
        }
        ResultRowDependencies required = above.over(input).decidedBy(frame.expressions());
        if (extent != null) {
            return down(input, over(extent, required).sharing(frame.partitionBy()));
        }
        ResultRowDependencies own = required.flowing().inGroups(false);
        Optional<ResultRowDependencies> ahead = frame.frame().after() == 0
                ? Optional.of(own)
                : canWait ? lookbacks.aheadOf(frame, own) : Optional.empty();
        LabelScope rows =
                down(input, lookbacks.ofFrame(frame, ahead.orElse(own)).readingBack(frame.partitionBy()));
        return ahead.isPresent() ? rows : each(Stream.of(rows, new LabelScope.UndeclaredScope()));
    }

    private LabelScope changes(RelationChanges changes, ResultRowDependencies above) {
        ResultRowDependencies required = (changes.give() == RelationChanges.Give.SIGNED ? above : above.flowing())
                .over(changes.input())
                .narrowingBy(NOTHING)
                .decidedBy(changes.columns().fields().stream()
                        .<Expression>map(Expression.Reference::to)
                        .toList());
        if (changes.extent() == RowGrouping.INSTANT) {
            LabelScope rows = down(
                    changes.input(),
                    required.then(ScopeTimeRangeMapping.back(changes.give() == RelationChanges.Give.RSTREAM ? 0 : 1))
                            .inGroups(true));
            // A row that came is a true instant, but one that was computed from others may not be.
            var instants = ResultRowDependencies.ofAllRows(
                    required.then(ScopeTimeRangeMapping.back(1)).rules(), false);
            return each(Stream.concat(
                    Stream.of(rows),
                    changes.ticks().stream()
                            .filter(this::isComputed)
                            .map(ticks -> down(
                                    ticks,
                                    instants.inGroups(context.properties(ticks).isRelation())))));
        }
        WindowCall steps = changes.steps();
        return down(
                changes.input(),
                required.then(
                                steps == null
                                        ? ScopeTimeRangeMapping.EVER
                                        : new ScopeTimeRangeMapping(
                                                ScopeTimeRangeMapping.SpanChange.PREVIOUS_STEP, 0, steps))
                        .inGroups(false));
    }

    /** An unmatched row has the last time at which a match could have come, so all that had a say in it lies at or before its time. */
    private LabelScope waitingJoin(Join join, JoinInterval interval, ResultRowDependencies above) {
        ResultRowDependencies required = above.flowing()
                .inGroups(false)
                .testedBy(join.condition().conjuncts())
                .narrowingBy(NOTHING);
        mayBeAbsent = true;
        ScopeTimeRangeMapping left = JoinScopeRules.lookBack(
                interval.left(), interval.right(), join.type().keepsRight());
        ScopeTimeRangeMapping right = JoinScopeRules.lookBack(
                interval.right(), interval.left(), join.type().keepsLeft());
        return each(Stream.of(
                down(join.left(), side(join, true, required).then(left)),
                down(join.right(), side(join, false, required).then(right))));
    }

    private LabelScope join(Join join, ResultRowDependencies above) {
        JoinInterval interval = join.interval();
        if (interval != null && join.waitsForMatches()) {
            return waitingJoin(join, interval, above);
        }
        RowGrouping extent = join.extent() == null && join.keepsTable() ? RowGrouping.WHOLE : join.extent();
        ResultRowDependencies required = (extent == null ? above : over(extent, above))
                .testedBy(join.condition().conjuncts())
                .narrowingBy(isTable(join.left()) || isTable(join.right()) ? ALL : NOTHING);
        boolean windowIsShown = !mayBeAbsent && above.rules().isEmpty();
        mayBeAbsent |= join.type() != JoinType.INNER;
        LabelScope rows = each(Stream.of(
                down(join.left(), side(join, true, required)), down(join.right(), side(join, false, required))));
        if (!join.keepsTable() || extent == RowGrouping.WHOLE) {
            return rows;
        }
        Plan stream = isTable(join.left()) ? join.right() : join.left();
        if (extent == RowGrouping.INSTANT) {
            return fromFirstInstant(rows, Objects.requireNonNullElse(join.instants(), stream), required);
        }
        // The table's rows appear in each window that has a row of any leaf. Only a true one in the result's own window
        // settles that.
        return isComputed(stream) || !windowIsShown
                ? each(Stream.of(
                        rows, down(stream, required.over(stream).choosing(ScopeRowSelector.pinning(List.of())))))
                : rows;
    }

    /** A right row that fails a later condition would still have displaced the match, so only the keys narrow that side. */
    private LabelScope asofJoin(AsofJoin join, ResultRowDependencies above) {
        Join pairs = join.allPairs();
        if (join.mode() == AsofJoin.Mode.LOOKUP) {
            return join(pairs, above);
        }
        mayBeAbsent = true;
        boolean byTime = join.mode() == AsofJoin.Mode.BY_TIME;
        ResultRowDependencies required = (byTime ? above.flowing() : above.ofWholeInput())
                .inGroups(false)
                .testedBy(pairs.condition().conjuncts())
                .narrowingBy(NOTHING);
        ResultRowDependencies right = side(pairs, false, required);
        var latest = new WindowStep(
                join.right(),
                new WindowCall("latest", Parameters.NONE),
                WindowStep.Shape.CONTINUOUS,
                join.rightKeys(),
                Schema.EMPTY,
                null);
        ResultRowDependencies reaching = byTime
                ? lookbacks.ofWindow(latest, new Reach.Rows(1), right.then(ScopeTimeRangeMapping.back(join.lag())))
                : right;
        return each(Stream.of(
                down(join.left(), side(pairs, true, required)),
                down(join.right(), reaching.sharing(join.rightKeys()))));
    }

    private static LabelScope each(Stream<LabelScope> scopes) {
        List<LabelScope> ofStreams = scopes.filter(scope -> !scope.equals(LabelScope.ofTables()))
                .distinct()
                .toList();
        return ofStreams.size() == 1 ? ofStreams.get(0) : new LabelScope.JoinScope(ofStreams);
    }

    private LabelScope lag(Lag lag, ResultRowDependencies required) {
        ResultRowDependencies reaching =
                lookbacks.ofHistory(lag.input(), lag.partitionBy(), new Reach.Rows(lag.distance()), required);
        return down(
                lag.input(),
                reaching.readingBack(lag.partitionBy())
                        .decidedBy(List.of(lag.value().expression()))
                        .decidedBy(asVersion1 ? List.of() : List.of(lag.otherwise())));
    }

    /** What a step reads has a say if a column that it adds has one, or if it drops rows. */
    private LabelScope perRow(Plan step, ResultRowDependencies above, @Nullable Plan declared) {
        PlanProperties properties = context.properties(step);
        Plan input = step.input();
        ResultRowDependencies required = above.over(input);
        if (Lineage.of(properties).keepsEachRow()
                && Collections.disjoint(step.own().names(), required.deciding())) {
            return down(input, required, declared);
        }
        required = required.decidedByColumns(
                asVersion1
                        ? input.schema().names()
                        : properties.columnsRead(Set.copyOf(step.own().names())));
        Lineage.History history = Lineage.of(properties).history().orElse(null);
        if (history != null) {
            List<Expression> keys = history.keysOver(input);
            required = lookbacks
                    .ofHistory(input, keys, history.reach(), required.flowing())
                    .readingBack(keys);
        }
        return down(input, required, declared);
    }

    /** Whether a plan may have a row at a time when it truly has none. The NULL for an unreadable cell can get a row past a condition. */
    private boolean isComputed(Plan rows) {
        boolean keepsDamagedRows = Scan.under(rows).stream().anyMatch(Scan::keepsSpoiltRows);
        return rows.steps().stream()
                .map(each -> Lineage.of(each, context))
                .anyMatch(lineage -> lineage instanceof Aggregate
                        || lineage instanceof Rank
                        || lineage instanceof Frame
                        || lineage instanceof AsofJoin
                        || lineage instanceof RelationChanges
                        || lineage.history().isPresent()
                        || (keepsDamagedRows && lineage.dropsRows() && !(lineage instanceof Lineage.Shed))
                        || (lineage instanceof Join join && (keepsDamagedRows || join.type() != JoinType.INNER))
                        || (lineage instanceof WindowStep window && window.shape() == WindowStep.Shape.STEPPED));
    }

    private boolean isTable(Plan rows) {
        return context.properties(rows).isTable();
    }
}

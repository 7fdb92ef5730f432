package weir.completeness.plan;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.property.PlanProperties;
import weir.api.syntax.PlanVersionSetting;
import weir.completeness.gaps.LeafOutagesKind;
import weir.completeness.kinds.DeclaredEvidence;
import weir.completeness.label.CompletenessLabelFunction;
import weir.completeness.label.CompletenessLabelKind;
import weir.completeness.label.EmptyGroupRowsKind;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.roster.RosterHierarchy;
import weir.completeness.roster.RosterLookupKind;
import weir.completeness.scope.LabelScopeAnalyzer;
import weir.completeness.scope.LabelScopeWithInputs;
import weir.completeness.scope.LabelledColumnFinder;
import weir.completeness.watch.CompletenessWatchKind;

/** Puts a label step under each step that asks for one, and then takes out the declarations that nothing reads. */
public final class AddLabelStepsRewrite implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("add-labels", "Works out the scope of each result that asks about its completeness.");
    }

    @Override
    public Phase phase() {
        return Phase.ANNOTATE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        Plan query = plan.withParameters(plan.parameters().with(CommonParameters.DESCRIPTIVE, null));
        // A step is worked out over its inputs as they were declared, so openings and gaps come last.
        Plan labelled = (query.steps().stream().anyMatch(LabelCallFinder::areIn)
                        ? withLabels(
                                LabelPlacement.apply(
                                        query, context, !PlanVersionSetting.isVersion1(context.settings())),
                                LabelledColumnFinder.ofResult(plan),
                                context)
                        : query)
                .transform(step -> {
                    if (step.is(Aggregate.KIND)
                            && Aggregate.of(step).includeEmpty() instanceof Expression.Marker marker) {
                        return IncludeEmptyRewrite.open(Aggregate.of(step), marker.place(), context);
                    }
                    return step.is(LeafOutagesKind.KIND) ? LeafOutagesKind.withLedgerInputs(step, context) : step;
                });
        return withoutDeclarations(labelled, context);
    }

    /** @param covered the columns of the result that its labels cover */
    private static Plan withLabels(Plan placed, Set<String> covered, PlanContext context) {
        Map<Plan, Set<String>> used = LabelledColumnFinder.bySteps(placed, covered, context);
        if (!PlanVersionSetting.isVersion1(context.settings())) {
            ContinuousLabelRewrite.requireFresh(placed, used, context);
            ContinuousLabelRewrite.refuseStanding(placed, context);
        }
        var labelled = new HashMap<Plan, Plan>();
        for (Plan step : placed.steps()) {
            Plan over = step.withInputs(step.inputs().stream()
                    .map(input -> requireNonNull(labelled.get(input)))
                    .toList());
            labelled.put(
                    step,
                    step.inputs().isEmpty() ? step : labelled(over, requireNonNull(used.get(step.input())), context));
        }
        var usedNow = new HashMap<Plan, Set<String>>();
        labelled.forEach((before, now) -> usedNow.put(now, requireNonNull(used.get(before))));
        return requireNonNull(labelled.get(placed))
                .transform(step -> LabelCallFinder.gateOf(step)
                        .map(gate -> labelStep(
                                step.input(),
                                usedNow.getOrDefault(
                                        step, Set.copyOf(step.schema().names())),
                                List.of(),
                                gate,
                                true,
                                context))
                        .orElse(step));
    }

    /** @param covered columns of the step's input */
    private static Plan labelled(Plan step, Set<String> covered, PlanContext context) {
        List<Expression.Marker> markers = LabelCallFinder.labelsIn(step);
        if (markers.isEmpty()) {
            return step;
        }
        if (!step.is(Project.KIND) && !step.is(Filter.KIND) && !step.is(Rank.KIND) && !step.is(Aggregate.KIND)) {
            throw new ScriptException(
                    markers.get(0).place(),
                    "a label belongs in SELECT or HAVING; select it in a subquery, and use that column here");
        }
        List<CompletenessLabelFunction> functions = markers.stream()
                .flatMap(marker -> CompletenessLabelFunction.markedBy(marker).stream())
                .distinct()
                .toList();
        boolean gated = LabelCallFinder.gateOf(step.input()).isPresent();
        Plan labels = labelStep(
                gated ? step.input().input() : step.input(), covered, functions, markers.get(0), gated, context);
        Parameters filled = step.parameters()
                .mapExpressions(expression -> expression.transform(part -> CompletenessLabelFunction.markedBy(part)
                        .<Expression>map(function ->
                                Expression.Reference.to(labels.own().fields().get(functions.indexOf(function))))
                        .orElse(part)));
        Plan asking = step.withInput(labels).withParameters(filled);
        // A column that is carried on could meet one of the same name in a join.
        return asking.schema().equals(step.schema())
                ? asking
                : new Project(asking, Project.keeping(step).columns()).plan();
    }

    private static Plan labelStep(
            Plan rows,
            Set<String> covered,
            List<CompletenessLabelFunction> functions,
            Expression.Marker asked,
            boolean gated,
            PlanContext context) {
        boolean revised = context.properties(rows).earlyBy().isPresent();
        boolean held = context.properties(rows).holdsRowsBack();
        CompletenessLabelKind.LabelTiming once =
                held ? CompletenessLabelKind.LabelTiming.AT_CLOSE : CompletenessLabelKind.LabelTiming.WHEN_COMPLETE;
        CompletenessLabelKind.LabelTiming often =
                held ? CompletenessLabelKind.LabelTiming.REVISED_WARILY : CompletenessLabelKind.LabelTiming.REVISED;
        CompletenessLabelKind.LabelTiming timing =
                gated ? once : revised ? often : CompletenessLabelKind.LabelTiming.FINAL;
        var columns = new Schema(functions.stream()
                .map(function -> new Field(rows.schema().unusedName(function.word()), function.type()))
                .toList());
        return CompletenessLabelKind.plan(
                rows, LabelScopeAnalyzer.ofRows(rows, covered, context, asked.place()), timing, functions, columns);
    }

    private static Plan withoutDeclarations(Plan plan, PlanContext context) {
        Set<Scan> watched = plan.steps().stream()
                .filter(step -> step.is(CompletenessLabelKind.KIND))
                .flatMap(step -> LabelScopeWithInputs.of(step, 1).ledgerInputs().stream())
                .map(EvidenceLedgerInputs::stream)
                .collect(Collectors.toSet());
        Plan bare = plan.transform(step -> step.is(DeclaredEvidence.KIND) ? step.input() : step);
        Set<String> read = bare.steps().stream()
                .flatMap(step -> columnsNamedBy(step, context))
                .collect(Collectors.toSet());
        return bare.transform(step -> {
            if (!step.is(RosterHierarchy.KIND)) {
                return step;
            }
            var added = new Schema(step.own().fields().stream()
                    .filter(column -> read.contains(column.name()))
                    .toList());
            Parameters parameters = step.parameters()
                    .with(CommonParameters.KEEPS_TABLES_ALONE, true)
                    .with(
                            RosterLookupKind.QUIET,
                            watched.contains(Scan.under(step.input()).get(0)));
            return added.size() == 0 ? step.input() : Plan.carrying(step.kind(), parameters, step.inputs(), added);
        });
    }

    /** A step reads the columns that its parameters or its lineage name, and any of its inputs' if it takes whole rows or declares nothing. */
    private static Stream<String> columnsNamedBy(Plan step, PlanContext context) {
        if (step.is(CompletenessLabelKind.KIND)) {
            return step.input().schema().names().stream();
        }
        PlanProperties properties = context.properties(step);
        if (readsTheRostersTable(step) || properties.isTable()) {
            return Stream.empty();
        }
        Lineage lineage = Lineage.of(properties);
        if (lineage instanceof Lineage.Undeclared || lineage instanceof Union || lineage instanceof RelationChanges) {
            return step.inputs().stream().flatMap(input -> input.schema().names().stream());
        }
        Set<String> own =
                lineage.reads() == null ? Set.of() : Set.copyOf(step.own().names());
        return Stream.concat(step.parameters().mentionedNames(), properties.columnsRead(own).stream());
    }

    /** These take roster columns from the table, not from the rows. */
    private static boolean readsTheRostersTable(Plan step) {
        return step.is(RosterHierarchy.KIND)
                || step.is(LeafOutagesKind.KIND)
                || step.is(EmptyGroupRowsKind.KIND)
                || step.is(CompletenessWatchKind.KIND);
    }
}

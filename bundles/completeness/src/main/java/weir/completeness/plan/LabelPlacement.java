package weir.completeness.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.Union;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.property.PlanPropertyLookup;

/**
 * Moves each label to where it speaks of the row that the user sees. That is below projections, which hide a group's
 * keys, and above LIMIT, ranks, EXCEPT, ISTREAM and DSTREAM, where rows that are not in the result have a say, and
 * above the joins of a continuous relation.
 */
final class LabelPlacement {
    private LabelPlacement() {}

    static Plan apply(Plan plan, PlanPropertyLookup lookup, boolean aboveJoins) {
        return plan.transform(step ->
                aboveJoins && step.is(Join.KIND) ? ContinuousLabelRewrite.aboveJoin(step, lookup) : place(step));
    }

    private static Plan place(Plan step) {
        if (step.inputs().isEmpty()) {
            return step;
        }
        if (!step.input().is(Project.KIND) || !(LabelCallFinder.areIn(step) || LabelCallFinder.areIn(step.input()))) {
            return askingAgain(step);
        }
        Project lower = Project.of(step.input());
        if (step.is(Project.KIND)) {
            return place(new Project(
                            lower.input(),
                            Project.of(step).columns().stream()
                                    .map(column -> new Assignment(column.name(), lower.inline(column.expression())))
                                    .toList())
                    .plan());
        }
        if (step.is(Filter.KIND) || (isCompetition(step) && canSwap(Rank.of(step), lower))) {
            Plan below = step.withInput(lower.input())
                    .withParameters(step.parameters().mapExpressions(lower::inline));
            List<Assignment> own =
                    step.own().fields().stream().map(Assignment::keep).toList();
            return place(new Project(
                            place(below),
                            Stream.concat(lower.columns().stream(), own.stream())
                                    .toList())
                    .plan());
        }
        return isComparison(step) ? aboveChanges(RelationChanges.of(step), lower) : askingAgain(step);
    }

    private static boolean isCompetition(Plan step) {
        return step.is(Rank.KIND) && Rank.of(step).rowsCompete();
    }

    private static boolean canSwap(Rank rank, Project lower) {
        Rank.Ordinal number = rank.number();
        return (number == null || !lower.input().schema().has(number.column()))
                && rank.bounds().stream()
                        .allMatch(bound -> lower.columns()
                                .contains(Assignment.keep(rank.input().schema().field(bound))));
    }

    private static boolean isComparison(Plan step) {
        return step.is(RelationChanges.KIND) && RelationChanges.of(step).give() != RelationChanges.Give.OP;
    }

    /** Compares rows by what their columns take from the data, and labels the changes. */
    private static Plan aboveChanges(RelationChanges changes, Project lower) {
        Schema taken = lower.plan().schema();
        var below = new ArrayList<>(lower.columns().stream()
                .filter(column -> !LabelCallFinder.asksForLabel(column.expression()))
                .toList());
        var compared = new ArrayList<Field>();
        var above = new ArrayList<Assignment>();
        for (Field column : changes.columns().fields()) {
            Expression value = lower.inline(Expression.Reference.to(column));
            if (!LabelCallFinder.asksForLabel(value)) {
                compared.add(column);
                above.add(Assignment.keep(column));
                continue;
            }
            var renamed = new HashMap<String, Expression>();
            for (String name : new TreeSet<>(value.columns())) {
                Field read = lower.input().schema().field(name);
                var copy = new Field(taken.unusedName(name), read.type());
                taken = taken.plus(Schema.of(copy));
                below.add(new Assignment(copy.name(), Expression.Reference.to(read)));
                compared.add(copy);
                renamed.put(name, Expression.Reference.to(copy));
            }
            above.add(new Assignment(
                    column.name(),
                    value.transform(part -> part instanceof Expression.Reference from
                            ? renamed.getOrDefault(from.name(), part)
                            : part)));
        }
        var unlabelled = new RelationChanges(
                new Project(lower.input(), below).plan(),
                changes.extent(),
                changes.give(),
                new Schema(compared),
                changes.steps(),
                changes.bounds(),
                changes.ticks(),
                changes.horizon(),
                changes.carried());
        changes.carried().fields().forEach(column -> above.add(Assignment.keep(column)));
        return new Project(askingAgain(unlabelled.plan()), above).plan();
    }

    /** Where labels could not be lifted over a step in which absent rows have a say, they are asked for anew above it. */
    private static Plan askingAgain(Plan step) {
        if (!isCompetition(step) && !isComparison(step) && !isSetDifference(step)) {
            return step;
        }
        List<Assignment> columns = step.schema().fields().stream()
                .map(column -> labelBehind(step.input(), column.name())
                        .map(label -> new Assignment(column.name(), label))
                        .orElse(Assignment.keep(column)))
                .toList();
        Plan unlabelled = step;
        boolean asks = false;
        for (Assignment column : columns) {
            if (LabelCallFinder.asksForLabel(column.expression())) {
                asks = true;
                unlabelled = unlabelled.withInput(blanked(unlabelled.input(), column.name(), unlabelled));
            }
        }
        return asks ? new Project(unlabelled, columns).plan() : step;
    }

    /** A plan with NULL for the label in a column, so that it has no say when rows are compared, unless a step reads it. */
    private static Plan blanked(Plan step, String column, Plan reader) {
        boolean isRead = (reader.is(Filter.KIND) || (reader.is(Rank.KIND) && !numbersEqualRows(Rank.of(reader))))
                && reader.parameters().expressions().stream()
                        .anyMatch(expression -> expression.columns().contains(column));
        if (isRead || labelBehind(step, column).isEmpty()) {
            return step;
        }
        if (!step.is(Project.KIND)) {
            return step.withInputs(step.inputs().stream()
                    .map(input -> blanked(input, column, step))
                    .toList());
        }
        List<Assignment> columns = Project.of(step).columns();
        Expression value =
                Project.of(step).inline(Expression.Reference.to(step.schema().field(column)));
        if (value instanceof Expression.Reference from) {
            boolean readOnce = columns.stream()
                            .filter(each -> each.expression().columns().contains(from.name()))
                            .count()
                    == 1;
            return readOnce ? step.withInput(blanked(step.input(), from.name(), step)) : step;
        }
        return new Project(
                        step.input(),
                        columns.stream()
                                .map(each -> each.name().equals(column)
                                        ? new Assignment(column, new Expression.Literal(null, value.type()))
                                        : each)
                                .toList())
                .plan();
    }

    /** As each side of EXCEPT ALL and INTERSECT ALL does. */
    private static boolean numbersEqualRows(Rank rank) {
        return rank.orderBy().isEmpty()
                && rank.partitionBy().size() + rank.bounds().size()
                        == rank.input().schema().size();
    }

    /** EXCEPT and INTERSECT count each side's rows of a union, and filter by those counts. */
    private static boolean isSetDifference(Plan step) {
        return step.is(Filter.KIND)
                && step.input().is(Aggregate.KIND)
                && step.input().input().is(Union.KIND)
                && Aggregate.of(step.input()).measures().stream()
                        .anyMatch(measure -> measure.filter() instanceof Expression.Reference);
    }

    /** The label that a column is made of, if it has come up through nothing but set operations. */
    private static Optional<Expression> labelBehind(Plan step, String column) {
        if (!step.schema().has(column)) {
            return Optional.empty();
        }
        return switch (step.kind()) {
            case Project.KIND -> {
                Expression value = Project.of(step)
                        .inline(Expression.Reference.to(step.schema().field(column)));
                if (value instanceof Expression.Reference from) {
                    yield labelBehind(step.input(), from.name());
                }
                Optional<Expression.Marker> label =
                        LabelCallFinder.labelsIn(value).findFirst();
                if (label.isPresent() && !value.columns().isEmpty()) {
                    throw new ScriptException(
                            label.get().place(),
                            "this label would not take in the rows that a later step leaves out; select it as a column by itself, or in a select around the whole");
                }
                yield label.map(found -> value);
            }
            case Aggregate.KIND ->
                Aggregate.of(step).keys().contains(Assignment.keep(step.schema().field(column)))
                                && isSetOperation(Aggregate.of(step))
                        ? labelBehind(step.input(), column)
                        : Optional.empty();
            case Union.KIND ->
                step.inputs().stream()
                        .flatMap(input -> labelBehind(input, column).stream())
                        .findFirst();
            case Filter.KIND, Rank.KIND -> labelBehind(step.input(), column);
            default -> Optional.empty();
        };
    }

    static boolean isSetOperation(Aggregate aggregate) {
        return aggregate.measures().stream()
                .allMatch(measure -> measure.arguments().isEmpty() && measure.filter() != null);
    }
}

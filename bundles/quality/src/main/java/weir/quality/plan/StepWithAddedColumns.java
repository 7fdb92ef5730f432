package weir.quality.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.AsofJoin;
import weir.api.algebra.Frame;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.TemporalForm;
import weir.api.property.TimeOrder;

/** One step of a plan while columns are being added to it. */
final class StepWithAddedColumns {
    private final List<StepWithAddedColumns> inputs;
    private final PlanProperties properties;
    private final FreshNames names;
    private final List<MetricDefinition> metrics;
    private final NavigableMap<String, MetricSignature> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Added columns, each with its expression over every feeding input. */
    private final Map<List<Expression>, Field> passed = new LinkedHashMap<>();

    private final List<AggregateCall> measures = new ArrayList<>();
    private final List<UnaryOperator<Plan>> appended = new ArrayList<>();
    private Plan step;
    private boolean ordered;

    /** Gives out names that no column of the plan has. */
    static final class FreshNames {
        private final Set<String> taken = new HashSet<>();

        FreshNames(Plan plan) {
            plan.steps().forEach(step -> taken.addAll(step.own().names()));
        }

        Field fresh(String wanted, Type type) {
            String name = wanted;
            for (int number = 2; !taken.add(name); number++) {
                name = wanted + "#" + number;
            }
            return new Field(name, type);
        }
    }

    StepWithAddedColumns(Plan step, PlanProperties properties, List<StepWithAddedColumns> inputs, FreshNames names) {
        this.properties = properties;
        this.step = step;
        this.inputs = inputs;
        this.names = names;
        metrics = step.is(QualityPlaceholderStep.KIND)
                ? QualityPlaceholderStep.of(step).metrics()
                : List.of();
        metrics.forEach(metric -> headers.put(metric.header().name(), metric.header()));
        if (!(aggregates() && Aggregate.of(step).isDomain())) {
            feeders().forEach(input -> input.headers.forEach(headers::putIfAbsent));
        }
    }

    /** How many of a step's inputs, from the first on, hand their attributes to its rows: those that it carries, or can be widened to. */
    static int feedingInputs(Plan step) {
        return switch (step.kind()) {
            case Project.KIND, Aggregate.KIND, RelationChanges.KIND -> 1;
            case Union.KIND -> step.inputs().size();
            default -> step.carriedInputs();
        };
    }

    /** The step over its original inputs. */
    Plan step() {
        return step;
    }

    Lineage lineage() {
        return Lineage.of(properties);
    }

    /** Whether its rows are pairs of its first two inputs' rows. */
    boolean joins() {
        return lineage() instanceof Join || lineage() instanceof AsofJoin;
    }

    /** Whether it is an aggregate to which measures can be added. */
    boolean aggregates() {
        return step.is(Aggregate.KIND);
    }

    /** Whether it is DISTINCT on an endless stream, which gives each row when it first comes and never revises it. */
    boolean givesFirstRows() {
        return aggregates() && properties.form() == TemporalForm.GROWING_RELATION;
    }

    StepWithAddedColumns input() {
        return inputs.get(0);
    }

    List<StepWithAddedColumns> feeders() {
        return inputs.subList(0, feedingInputs(step));
    }

    /** The metrics that are declared at this step. */
    List<MetricDefinition> metrics() {
        return metrics;
    }

    Optional<MetricSignature> header(String name) {
        return Optional.ofNullable(headers.get(name));
    }

    void mapExpressions(UnaryOperator<Expression> change) {
        step = step.withParameters(step.parameters().mapExpressions(change));
    }

    /**
     * Makes a value of the input's rows one of this step's, which is no aggregate.
     *
     * @param values for a union, one for each input
     */
    Expression pass(String label, List<Expression> values) {
        Expression first = values.get(0);
        if (step.carriedInputs() > 0
                || (first instanceof Expression.Literal && values.stream().allMatch(first::equals))) {
            return first;
        }
        return Expression.Reference.to(passed.computeIfAbsent(values, added -> names.fresh(label, first.type())));
    }

    /** The result of one more measure of this aggregate, or of this frame. */
    Expression measure(
            String label, String function, List<Expression> arguments, @Nullable Expression filter, Type type) {
        Function<String, AggregateCall> named =
                name -> new AggregateCall(name, function, arguments, false, filter, type);
        AggregateCall measure = measures.stream()
                .filter(known -> known.equals(named.apply(known.name())))
                .findFirst()
                .orElseGet(() -> {
                    measures.add(named.apply(names.fresh(label, type).name()));
                    return measures.get(measures.size() - 1);
                });
        return Expression.Reference.to(measure.field());
    }

    /** The column of an operator that follows this step. */
    Expression append(String label, String operator, Parameters parameters, Type type) {
        Field column = names.fresh(label, type);
        appended.add(plan -> Plan.carrying(operator, parameters, List.of(plan), Schema.of(column)));
        return Expression.Reference.to(column);
    }

    /** The column that this LAG step would give for another value. */
    Expression lagged(Lag lag, String label, Expression value, Expression otherwise) {

        Field column = names.fresh(label, value.type());
        appended.add(plan -> new Lag(
                        plan, new Assignment(column.name(), value), lag.distance(), otherwise, lag.partitionBy())
                .plan());
        return Expression.Reference.to(column);
    }

    /** Has the rows come in order of time to the operators that are appended from now on. */
    void order() {
        if (!ordered && properties.order() == TimeOrder.UNSORTED) {
            appended.add(plan -> new TimeSort(plan).plan());
        }
        ordered = true;
    }

    /** Puts in all that was added. The inputs must be finished. */
    void finish() {
        step = step.withInputs(
                inputs.stream().map(StepWithAddedColumns::finished).toList());
        step = step.is(QualityPlaceholderStep.KIND)
                ? step.input()
                : passed.isEmpty() && measures.isEmpty() ? step : widened();
        appended.forEach(operator -> step = operator.apply(step));
    }

    Plan finished() {
        return step;
    }

    private Plan widened() {
        var added = new Schema(List.copyOf(passed.values()));
        return switch (step.kind()) {
            case Project.KIND -> withPassed(Project.of(step), 0);
            case Union.KIND ->
                new Union(
                                IntStream.range(0, inputs.size())
                                        .mapToObj(this::widenedInput)
                                        .toList(),
                                step.schema().plus(added),
                                Union.of(step).revised())
                        .plan();
            case Frame.KIND -> {
                Frame frame = Frame.of(step);
                yield frame.with(
                                frame.input(),
                                Stream.concat(frame.calls().stream(), measures.stream())
                                        .toList())
                        .plan();
            }
            case RelationChanges.KIND ->
                RelationChanges.of(step).carrying(widenedInput(0), added).plan();
            default -> {
                Aggregate aggregate = Aggregate.of(step);
                yield aggregate
                        .with(
                                aggregate.input(),
                                aggregate.keys(),
                                Stream.concat(aggregate.measures().stream(), measures.stream())
                                        .toList())
                        .plan();
            }
        };
    }

    private Plan widenedInput(int index) {
        return withPassed(Project.keeping(step.inputs().get(index)), index);
    }

    private Plan withPassed(Project project, int index) {
        var columns = new ArrayList<Assignment>(project.columns());
        passed.forEach((values, column) -> columns.add(new Assignment(column.name(), values.get(index))));
        return new Project(project.input(), columns).plan();
    }
}

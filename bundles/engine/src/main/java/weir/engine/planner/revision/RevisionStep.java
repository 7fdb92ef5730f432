package weir.engine.planner.revision;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.algebra.Frame;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.time.EventTime;
import weir.engine.planner.endpoint.SourceDefinition;

/**
 * Runs a whole plan under EMIT CHANGES on the rows that come in time, and computes it again from an earlier state when a late row or a
 * correction comes. It gives that plan's rows, and then the differences.
 *
 * @param inputs scans, with the late rows and all the versions that their streams have
 * @param nested a finished plan, each of whose scans stands for one of the inputs, and may have {@link Scan#MARK} besides
 */
public record RevisionStep(List<Plan> inputs, Plan nested) {
    public static final String KIND = "revise";

    private static final String INPUT = "input";

    public static RevisionStep of(Plan step) {
        var steps = new ArrayList<Plan>();
        for (Parameters each : step.parameters().list("steps", Parameters.class)) {
            steps.add(new Plan(
                    each.text("kind"),
                    each.get("parameters", Parameters.class),
                    each.list("inputs", Long.class).stream()
                            .map(input -> steps.get(input.intValue()))
                            .toList(),
                    (int) each.integer("carried"),
                    new Schema(each.list("columns", Parameters.class).stream()
                            .map(column -> new Field(column.text("name"), Type.valueOf(column.text("type"))))
                            .toList())));
        }
        return new RevisionStep(step.inputs(), steps.get(steps.size() - 1));
    }

    /** A query's plan with the nested one in the place of its revision step, if it has one. */
    public static Plan unwrap(Plan plan) {
        return plan.transform(step -> step.is(KIND) ? of(step).overInputs() : step);
    }

    /** The nested plan, reading the inputs themselves. */
    public Plan overInputs() {
        return nested.transform(step -> step.is(Scan.KIND)
                ? step.withParameters(inputs.get(inputOf(Scan.of(step))).parameters())
                : step);
    }

    /** The columns in which the nested plan takes an input's rows. */
    public Schema columnsOf(int input) {
        return nested.steps().stream()
                .filter(step -> step.is(Scan.KIND) && inputOf(Scan.of(step)) == input)
                .findFirst()
                .orElseThrow()
                .schema();
    }

    /** A scan of the nested plan that stands for an input. It opens nothing, so it keeps no option that may be secret. */
    static Plan standIn(Plan scan, int input) {
        Options options = Scan.of(scan).keepsSpoiltRows() ? Options.of(Map.of("on_error", "null")) : Options.NONE;
        Plan bare = SourceDefinition.withOptions(scan, options, Path.of(""));
        return bare.withParameters(
                bare.parameters().with("source", Scan.of(bare).source().with(INPUT, (long) input)));
    }

    /** The input that a scan of the nested plan stands for. */
    public static int inputOf(Scan standIn) {
        return (int) standIn.source().integer(INPUT);
    }

    /** Whether the result is a relation, whose rows stand until they are retracted. Else each belongs to its own time. */
    public boolean givesRelation() {
        return nested.steps().stream()
                .filter(step -> step.is(RelationChanges.KIND))
                .map(RelationChanges::of)
                .anyMatch(changes ->
                        changes.give() == RelationChanges.Give.OP && changes.extent() == RowGrouping.INSTANT);
    }

    /** The inputs that nothing waits for unless they have a backlog, such as streams of statements. */
    public Set<Integer> unawaitedInputs() {
        return nested.steps().stream()
                .filter(step -> step.parameters().flag(CommonParameters.UNAWAITED))
                .flatMap(step -> Scan.under(step).stream())
                .map(RevisionStep::inputOf)
                .collect(Collectors.toSet());
    }

    /** The longest LATE figure or slack of its streams. */
    public long lateSpan() {
        return inputs.stream()
                .mapToLong(input -> Objects.requireNonNullElse(Scan.of(input).slack(), 0L))
                .max()
                .orElse(0);
    }

    /** How much earlier than a row the results can be whose frames it is in, or {@link EventTime#END} for no bound. */
    public long framesAhead() {
        return nested.steps().stream()
                .filter(step -> step.is(Frame.KIND))
                .map(Frame::of)
                .filter(frame -> frame.extent() == null)
                .mapToLong(frame -> frame.frame().after())
                .reduce(0, (sum, after) -> after == EventTime.END ? after : EventTime.plus(sum, after));
    }

    public Plan plan() {
        List<Plan> steps = nested.steps();
        List<Parameters> encoded = steps.stream()
                .map(step -> Parameters.NONE
                        .with("kind", step.kind())
                        .with("parameters", step.parameters())
                        .with(
                                "inputs",
                                step.inputs().stream()
                                        .map(input -> (long) steps.indexOf(input))
                                        .toList())
                        .with("carried", (long) step.carriedInputs())
                        .with(
                                "columns",
                                step.own().fields().stream()
                                        .map(column -> Parameters.NONE
                                                .with("name", column.name())
                                                .with("type", column.type().name()))
                                        .toList()))
                .toList();
        return Plan.making(KIND, Parameters.NONE.with("steps", encoded), inputs, nested.schema());
    }
}

package weir.api.algebra;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TemporalForm;

/**
 * A row for each group: its window's bounds, its keys and its measures. The groups of one window come in the order of
 * their keys. A group that no row reaches gives none, unless it is opened; but beyond stepped windows, an aggregate
 * without keys always has its row.
 *
 * @param bounds for {@link RowGrouping#STEP}, the input's columns that hold the window's bounds
 * @param slicedBy set by the optimiser, which takes a timed window out of the input and has it aggregated in slices.
 *     The bounds are then this step's to fill
 * @param includeEmpty where the user wrote INCLUDE EMPTY, a marker that a rewrite must replace with openings
 * @param openings a control input, each row of which opens a group. It has the keys' and the bounds' columns under the
 *     same names, and for a stepped window the event time that the group's result will have. A row may repeat
 * @param insertionsOnly set by the optimiser where nothing reads its retractions, which it then leaves out
 * @param isDomain whether it lists the outer values that a subquery reads. Its rows stand for none of the subquery's
 */
public record Aggregate(
        Plan input,
        RowGrouping extent,
        Schema bounds,
        List<Assignment> keys,
        List<AggregateCall> measures,
        @Nullable WindowCall slicedBy,
        @Nullable Expression includeEmpty,
        @Nullable Plan openings,
        boolean insertionsOnly,
        boolean isDomain)
        implements Lineage {
    public static final String KIND = "aggregate";

    /** The name of the marker in {@link #includeEmpty}. */
    public static final String INCLUDE_EMPTY = "include empty";

    public Aggregate(
            Plan input, RowGrouping extent, Schema bounds, List<Assignment> keys, List<AggregateCall> measures) {
        this(input, extent, bounds, keys, measures, null, null, null, false, false);
    }

    public static Aggregate of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new Aggregate(
                plan.input(),
                RowGrouping.valueOf(parameters.text("extent")),
                plan.schema().select(parameters.list("bounds", String.class)),
                parameters.list("keys", Assignment.class),
                parameters.list("measures", Parameters.class).stream()
                        .map(AggregateCall::of)
                        .toList(),
                parameters
                        .find("sliced_by", Parameters.class)
                        .map(WindowCall::of)
                        .orElse(null),
                parameters.find("include_empty", Expression.class).orElse(null),
                plan.inputs().size() > 1 ? plan.inputs().get(1) : null,
                parameters.flag("insertions_only"),
                parameters.flag("domain"));
    }

    public Aggregate with(Plan otherInput, List<Assignment> otherKeys, List<AggregateCall> otherMeasures) {
        return new Aggregate(
                otherInput,
                extent,
                bounds,
                otherKeys,
                otherMeasures,
                slicedBy,
                includeEmpty,
                openings,
                insertionsOnly,
                isDomain);
    }

    /** This aggregate with its INCLUDE EMPTY marker replaced by openings. */
    public Aggregate openedBy(Plan control) {
        return new Aggregate(input, extent, bounds, keys, measures, slicedBy, null, control, insertionsOnly, isDomain);
    }

    public Aggregate withoutRetractions() {
        return new Aggregate(input, extent, bounds, keys, measures, slicedBy, includeEmpty, openings, true, isDomain);
    }

    public Aggregate withDomain(boolean domain) {
        return new Aggregate(
                input, extent, bounds, keys, measures, slicedBy, includeEmpty, openings, insertionsOnly, domain);
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("extent", extent.name())
                .with("bounds", bounds.names())
                .with("keys", keys)
                .with(
                        "measures",
                        measures.stream().map(AggregateCall::parameters).toList())
                .with("sliced_by", slicedBy == null ? null : slicedBy.parameters())
                .with("include_empty", includeEmpty)
                .with("insertions_only", insertionsOnly ? true : null)
                .with("domain", isDomain ? true : null);
        Schema made = new Schema(Stream.concat(
                        keys.stream().map(Assignment::field), measures.stream().map(AggregateCall::field))
                .toList());
        return Plan.making(
                KIND, parameters, openings == null ? List.of(input) : List.of(input, openings), bounds.plus(made));
    }

    /** Even DISTINCT over a stream says that it may retract, since the stored state of its readers is laid out for that. */
    @Override
    public void declare(StepPropertyDeclarer properties) {
        extent.declare(properties);
        if (insertionsOnly) {
            properties.retracts(false).form(TemporalForm.STREAM);
            return;
        }
        PlanProperties rows = properties.input(0);
        boolean onlyGrows = measures.isEmpty() && rows.form() != TemporalForm.CHANGING_RELATION;
        if (extent.keepsChanging()) {
            properties.retracts(true);
        }
        properties
                .key(grouping().map(Assignment::name).toList())
                .form(
                        extent != RowGrouping.INSTANT
                                ? TemporalForm.STREAM
                                : onlyGrows ? TemporalForm.GROWING_RELATION : TemporalForm.CHANGING_RELATION);
        if (extent == RowGrouping.STEP && slicedBy == null) {
            properties.delay(0, 0);
        }
        for (Assignment key : extent == RowGrouping.WHOLE ? keys : List.<Assignment>of()) {
            if (key.expression() instanceof Expression.Reference column && rows.isEventTime(column.name())) {
                properties.eventTime(key.name());
            }
        }
    }

    @Override
    public Optional<Expression> valueOf(Plan step, int from, String column) {
        return from > 0
                ? Optional.empty()
                : Assignment.find(slicedBy == null ? grouping().toList() : keys, column);
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        Stream<Expression> measured = measures.stream()
                .filter(measure -> wanted.contains(measure.name()))
                .flatMap(measure -> Stream.concat(measure.arguments().stream(), Stream.ofNullable(measure.filter())));
        return Stream.concat(
                Expression.columnsOf(Stream.concat(grouping().map(Assignment::expression), measured)),
                openings == null ? Stream.empty() : keys.stream().map(Assignment::name));
    }

    private Stream<Assignment> grouping() {
        return Stream.concat(bounds.fields().stream().map(Assignment::keep), keys.stream());
    }
}

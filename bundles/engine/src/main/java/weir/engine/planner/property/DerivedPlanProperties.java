package weir.engine.planner.property;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.ChangelogMode;
import weir.api.property.PlanProperties;
import weir.api.property.TemporalForm;
import weir.api.property.TimeOrder;

/**
 * The properties of one step. Those of its columns are worked out when they are asked for, since most never are.
 *
 * @param eventTimes the columns that the step itself declares to hold the event time
 */
record DerivedPlanProperties(
        Plan step,
        Lineage lineage,
        List<PlanProperties> inputs,
        boolean isTable,
        ChangelogMode changelog,
        Optional<List<String>> key,
        TemporalForm form,
        TimeOrder order,
        List<Long> delays,
        Set<String> eventTimes,
        boolean holdsRowsBack,
        OptionalLong earlyBy,
        OptionalLong lookahead,
        boolean ignoresOtherColumns)
        implements PlanProperties, Lineage.Known {

    @Override
    public long delay(int input) {
        return delays.get(input);
    }

    @Override
    public boolean isEventTime(String column) {
        int[] sources = IntStream.range(0, inputs.size())
                .filter(input -> valueOf(input, column).isPresent())
                .toArray();
        return eventTimes.contains(column)
                || (sources.length > 0
                        && IntStream.of(sources)
                                .allMatch(input -> delay(input) == 0
                                        && copyOf(input, column)
                                                .filter(inputs.get(input)::isEventTime)
                                                .isPresent()));
    }

    @Override
    public Optional<Expression> valueOf(int input, String column) {
        return lineage.valueOf(step, input, column);
    }

    @Override
    public Set<String> columnsRead(Set<String> wanted) {
        return lineage.columnsRead(step, wanted).collect(Collectors.toSet());
    }
}

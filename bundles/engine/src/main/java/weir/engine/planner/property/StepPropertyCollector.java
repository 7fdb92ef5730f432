package weir.engine.planner.property;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.operator.Lineage;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.ChangelogMode;
import weir.api.property.PlanProperties;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TemporalForm;
import weir.api.property.TimeOrder;
import weir.api.time.EventTime;

/** Gathers what one step declares, and fills in the rest from its lineage and its inputs. */
final class StepPropertyCollector implements StepPropertyDeclarer {
    private final Plan step;
    private final Lineage lineage;
    private final List<PlanProperties> inputs;
    private final List<Long> delays;
    private final Set<String> eventTimes = new HashSet<>();
    private @Nullable Boolean retracts;
    private @Nullable List<String> key;
    private @Nullable TemporalForm form;
    private @Nullable TimeOrder order;
    private OptionalLong earlyBy;
    private OptionalLong lookahead = OptionalLong.empty();
    private boolean holdsRowsBack;
    private boolean ignoresOtherColumns;

    StepPropertyCollector(Plan step, Lineage lineage, List<PlanProperties> inputs) {
        this.step = step;
        this.lineage = lineage;
        this.inputs = inputs;
        delays = new ArrayList<>(Collections.nCopies(inputs.size(), EventTime.END));
        if (lineage.isPerRow()) {
            delays.set(0, 0L);
        }
        earlyBy = OptionalLong.empty();
        for (PlanProperties input : inputs) {
            input.earlyBy().ifPresent(this::earlyBy);
            input.lookahead().ifPresent(this::looksAhead);
            holdsRowsBack |= input.holdsRowsBack();
        }
    }

    @Override
    public PlanProperties input(int input) {
        return inputs.get(input);
    }

    @Override
    public StepPropertyDeclarer retracts(boolean may) {
        retracts = may;
        return this;
    }

    @Override
    public StepPropertyDeclarer key(List<String> columns) {
        key = List.copyOf(columns);
        return this;
    }

    @Override
    public StepPropertyDeclarer form(TemporalForm stated) {
        form = stated;
        return this;
    }

    @Override
    public StepPropertyDeclarer sortsByTime() {
        order = TimeOrder.SORTED;
        return this;
    }

    @Override
    public StepPropertyDeclarer keepsOrder() {
        order = input(0).order();
        return this;
    }

    @Override
    public StepPropertyDeclarer losesOrder() {
        order = TimeOrder.UNSORTED;
        return this;
    }

    @Override
    public StepPropertyDeclarer delay(int input, long most) {
        delays.set(input, most);
        return this;
    }

    @Override
    public StepPropertyDeclarer eventTime(String column) {
        eventTimes.add(column);
        return this;
    }

    @Override
    public StepPropertyDeclarer holdsRowsBack() {
        holdsRowsBack = true;
        return this;
    }

    @Override
    public StepPropertyDeclarer earlyBy(long most) {
        earlyBy = OptionalLong.of(Math.max(most, earlyBy.orElse(most)));
        return this;
    }

    @Override
    public StepPropertyDeclarer looksAhead(long most) {
        lookahead = OptionalLong.of(Math.max(most, lookahead.orElse(most)));
        return this;
    }

    @Override
    public StepPropertyDeclarer ignoresOtherColumns() {
        ignoresOtherColumns = true;
        return this;
    }

    PlanProperties derive() {
        // The other inputs of an advised step have no say in its rows.
        List<PlanProperties> sources = step.parameters().flag(CommonParameters.ADVISED) ? inputs.subList(0, 1) : inputs;
        boolean isTable =
                lineage instanceof Scan scan ? scan.table() : sources.stream().allMatch(PlanProperties::isTable);
        boolean inputsRetract = inputs.stream().anyMatch(PlanProperties::mayRetract);
        boolean mayRetract = retracts == null ? inputsRetract : retracts;
        // A key tells apart the rows that stand, so it comes again once the retractions are left out.
        Optional<List<String>> unique =
                Optional.ofNullable(key).or(() -> inputsRetract && !mayRetract ? Optional.empty() : keptKey());
        return new DerivedPlanProperties(
                step,
                lineage,
                inputs,
                isTable,
                !mayRetract ? ChangelogMode.APPEND : unique.isPresent() ? ChangelogMode.UPSERT : ChangelogMode.RETRACT,
                unique,
                form != null ? form : impliedForm(),
                order != null ? order : impliedOrder(sources),
                List.copyOf(delays),
                Set.copyOf(eventTimes),
                holdsRowsBack && !isTable,
                earlyBy,
                lookahead,
                ignoresOtherColumns);
    }

    private Optional<List<String>> keptKey() {
        if (!lineage.isPerRow()) {
            return Optional.empty();
        }
        return input(0).key().flatMap(columns -> {
            List<String> kept = columns.stream()
                    .flatMap(column -> firstCopyOf(column).stream())
                    .toList();
            return kept.size() == columns.size() ? Optional.of(kept) : Optional.empty();
        });
    }

    private Optional<String> firstCopyOf(String column) {
        Optional<Expression> copy = Lineage.copy(step.input(), column);
        return step.schema().names().stream()
                .filter(name -> lineage.valueOf(step, 0, name).equals(copy))
                .findFirst();
    }

    private TemporalForm impliedForm() {
        if (Boolean.TRUE.equals(retracts) && earlyBy.isEmpty()) {
            return TemporalForm.CHANGING_RELATION;
        }
        return inputs.stream()
                .limit(lineage instanceof Union ? inputs.size() : Math.max(1, step.carriedInputs()))
                .map(PlanProperties::form)
                .max(Comparator.naturalOrder())
                .orElse(TemporalForm.STREAM);
    }

    private TimeOrder impliedOrder(List<PlanProperties> sources) {
        if (lineage instanceof Scan scan) {
            return scan.table() || scan.isOrdered() ? TimeOrder.SORTED : TimeOrder.UNSORTED;
        }
        return sources.stream().anyMatch(input -> input.order() == TimeOrder.UNSORTED)
                ? TimeOrder.UNSORTED
                : TimeOrder.UNSTATED;
    }
}

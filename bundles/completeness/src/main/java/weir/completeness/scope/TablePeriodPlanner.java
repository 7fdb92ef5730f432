package weir.completeness.scope;

import static weir.completeness.scope.JoinedTableTests.isKnown;
import static weir.completeness.scope.JoinedTableTests.readsTable;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Project;
import weir.api.algebra.Union;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** Finds the {@link TablePeriods} among the tests that reach a time, and gathers the tables that they are read from. */
final class TablePeriodPlanner {
    private final List<Plan> inputs = new ArrayList<>();

    List<Plan> inputs() {
        return List.copyOf(inputs);
    }

    /** Empty if a table bounds the times in a way that cannot be followed. */
    Optional<List<TablePeriods>> over(Schema times, List<JoinedTableTests> all) {
        var periods = new ArrayList<TablePeriods>();
        for (JoinedTableTests tests : all) {
            var found = new TimeTests(tests.over(times::has));
            Plan table = tests.table();
            if (found.hasUnknown || (table == null && !found.isEmpty())) {
                return Optional.empty();
            }
            if (table != null && !found.isEmpty()) {
                periods.add(periodsOf(table, tests, found));
            }
        }
        return Optional.of(periods);
    }

    private TablePeriods periodsOf(Plan table, JoinedTableTests tests, TimeTests found) {
        List<Expression> named = overInput(found.named);
        List<Expression> limits = tests.narrows() ? overInput(found.limits) : List.of();
        List<Expression> recurring = overInput(found.recurring);
        Plan input = JoinedTableTests.input(
                table,
                Stream.of(named, limits, recurring, tests.rows().parameters().expressions())
                        .flatMap(List::stream)
                        .toList());
        if (!inputs.contains(input)) {
            inputs.add(input);
        }
        return new TablePeriods(
                inputs.indexOf(input),
                tests.rows(),
                tests.mayBeNull(),
                named,
                limits,
                recurring,
                found.recurring.stream()
                        .flatMap(TimeFunctionTraits::grains)
                        .distinct()
                        .toList());
    }

    private static List<Expression> overInput(List<Expression> values) {
        return values.stream()
                .map(JoinedTableTests::withTableColumns)
                .distinct()
                .toList();
    }

    /** The columns of a plan whose values come from its tables alone. */
    static Set<String> tableColumnsOf(Plan rows, PlanContext context) {
        if (context.properties(rows).isTable()) {
            return Set.copyOf(rows.schema().names());
        }
        Lineage lineage = Lineage.of(rows, context);
        Set<String> below = rows.inputs().stream()
                .limit(lineage instanceof Union ? Long.MAX_VALUE : Math.max(1, rows.carriedInputs()))
                .flatMap(input -> tableColumnsOf(input, context).stream())
                .collect(Collectors.toSet());
        if (lineage instanceof Project project) {
            return madeOf(project.columns(), below);
        }
        return lineage instanceof Aggregate aggregate ? madeOf(aggregate.keys(), below) : below;
    }

    private static Set<String> madeOf(List<Assignment> columns, Set<String> sources) {
        return columns.stream()
                .filter(column -> !column.expression().columns().isEmpty()
                        && sources.containsAll(column.expression().columns()))
                .map(Assignment::name)
                .collect(Collectors.toSet());
    }

    /** The tests of one table, by how they depend on time. Every column in them is a time. */
    private static final class TimeTests {
        final List<Expression> named = new ArrayList<>();
        final List<Expression> limits = new ArrayList<>();
        final List<Expression> recurring = new ArrayList<>();
        boolean hasUnknown;

        TimeTests(JoinedTableTests tests) {
            var together = new ArrayList<Expression>();
            for (Expression test : tests.certain()) {
                if (isMixed(test) && isKnown(test) && TimeFunctionTraits.changesOnlyAtNamedTimes(test)) {
                    limits.add(test);
                }
                add(test, together);
            }
            if (!together.isEmpty()) {
                recurring.add(Expression.allOf(together));
            }
            tests.others().forEach(value -> add(value, recurring));
        }

        boolean isEmpty() {
            return named.isEmpty() && recurring.isEmpty();
        }

        /** @param ifRecurring takes it, if its periods come round again */
        private void add(Expression value, List<Expression> ifRecurring) {
            if (!isMixed(value)) {
                return;
            }
            boolean isTest = value.type() == Type.BOOLEAN;
            if (isTest && isKnown(value) && TimeFunctionTraits.changesOnlyAtNamedTimes(value)) {
                TimeFunctionTraits.namedTimes(value).forEach(named::add);
            } else if (isTest && isKnown(value) && hasOwnGrains(value)) {
                TimeFunctionTraits.namedTimes(value).forEach(named::add);
                ifRecurring.add(value);
            } else if (isTest ? TimeFunctionTraits.excludes(value) : hasNoPeriodOfTable(value)) {
                return;
            } else if (value.arguments().stream()
                    .anyMatch(argument -> isTest ? showsTime(argument) : TimeFunctionTraits.isInstant(argument))) {
                hasUnknown = true;
            } else {
                value.arguments().forEach(argument -> add(argument, recurring));
            }
        }

        private static boolean isMixed(Expression value) {
            return !value.columns().isEmpty() && readsTable(value);
        }

        private static boolean hasOwnGrains(Expression test) {
            return TimeFunctionTraits.grains(test)
                    .noneMatch(grain -> TimeFunctionTraits.isInstant(grain) || readsTable(grain));
        }

        /** A group such as {@code DATE(ts + shift)} has a {@link TimePeriodExpression} already. */
        private static boolean hasNoPeriodOfTable(Expression value) {
            return TimeFunctionTraits.isInstant(value)
                    || TimeFunctionTraits.overEachTime(value, column -> true)
                            .findAny()
                            .isPresent();
        }

        /** Whether it reads the time other than through a condition. */
        private static boolean showsTime(Expression value) {
            return value instanceof Expression.Reference
                    || (value.type() != Type.BOOLEAN
                            && value.arguments().stream().anyMatch(TimeTests::showsTime));
        }
    }
}

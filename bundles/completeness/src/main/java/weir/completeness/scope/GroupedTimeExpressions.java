package weir.completeness.scope;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Project;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;

/**
 * The expressions by which the steps passed so far group and test rows. Those of time alone become {@link TimePeriodExpression}s.
 *
 * @param tables those that also read a table which has been passed. They become {@link TablePeriods}
 */
record GroupedTimeExpressions(
        List<Expression> groups, List<Expression> tests, List<JoinedTableTests> tables, Narrowing narrowing) {
    static final GroupedTimeExpressions NONE =
            new GroupedTimeExpressions(List.of(), List.of(), List.of(), Narrowing.ALL);

    /** Which of a {@link ScopeRowSelector}'s pins and conditions rule out times, before any look-back is added. From most to least. */
    enum Narrowing {
        ALL,
        /** Those that competing rows share. */
        SHARED,
        NOTHING
    }

    GroupedTimeExpressions grouping(Collection<Expression> more) {
        return new GroupedTimeExpressions(
                Stream.concat(groups.stream(), more.stream()).distinct().toList(), tests, tables, narrowing);
    }

    GroupedTimeExpressions testing(Collection<Expression> more) {
        return new GroupedTimeExpressions(
                groups, Stream.concat(tests.stream(), more.stream()).distinct().toList(), tables, narrowing);
    }

    GroupedTimeExpressions narrowingBy(Narrowing most) {
        return new GroupedTimeExpressions(groups, tests, tables, most.compareTo(narrowing) > 0 ? most : narrowing);
    }

    GroupedTimeExpressions joining(JoinedTableTests table) {
        return table.isEmpty()
                ? this
                : new GroupedTimeExpressions(
                        groups,
                        tests,
                        Stream.concat(tables.stream(), Stream.of(table)).toList(),
                        narrowing);
    }

    GroupedTimeExpressions withTables(UnaryOperator<JoinedTableTests> change) {
        return new GroupedTimeExpressions(
                groups, tests, tables.stream().map(change).toList(), narrowing);
    }

    /** The greatest parts of them that read only some columns. */
    GroupedTimeExpressions over(Predicate<String> followed) {
        List<Expression> ofTests =
                tests.stream().flatMap(test -> partsOver(test, followed)).toList();
        return new GroupedTimeExpressions(List.of(), List.of(), tables, narrowing)
                .withTables(table -> table.over(followed))
                .grouping(
                        groups.stream().flatMap(key -> partsOver(key, followed)).toList())
                .grouping(ofTests.stream()
                        .filter(part -> part.type() != Type.BOOLEAN)
                        .toList())
                .testing(ofTests.stream()
                        .filter(part -> part.type() == Type.BOOLEAN)
                        .toList());
    }

    /** The same over a projection's input. */
    GroupedTimeExpressions through(Project projection) {
        return over(projection.columns().stream().map(Assignment::name).toList()::contains)
                .mapped(projection::inline);
    }

    GroupedTimeExpressions mapped(UnaryOperator<Expression> change) {
        return new GroupedTimeExpressions(
                        groups.stream().map(change).toList(),
                        tests.stream().map(change).toList(),
                        tables,
                        narrowing)
                .withTables(table -> table.mapped(change));
    }

    /** @param isBound whether a condition is heeded already, as one end of the scope */
    List<TimePeriodExpression> periods(Schema times, ScopeRowSelector selector, Predicate<Expression> isBound) {
        var periods = new ArrayList<TimePeriodExpression>();
        Predicate<Expression> isNew = value -> partsOver(value, times::has).anyMatch(value::equals)
                && !TimeFunctionTraits.isInstant(value)
                && !isBound.test(value)
                && periods.stream().noneMatch(period -> period.value().equals(value));
        if (narrowing != Narrowing.NOTHING) {
            for (Assignment pin : narrowing == Narrowing.ALL ? selector.pins() : selector.sharedPins()) {
                if (isNew.test(pin.expression())) {
                    periods.add(TimePeriodExpression.of(
                            pin.expression(), TimePeriodExpression.PeriodUse.GROUP, pin.name()));
                }
            }
            List<Expression> conditions =
                    narrowing == Narrowing.ALL ? selector.sharing(List.of()).conditions() : selector.certain();
            add(conjunctsOf(conditions), TimePeriodExpression.PeriodUse.FILTER, isNew, periods);
        }
        GroupedTimeExpressions own =
                new GroupedTimeExpressions(groups, conjunctsOf(tests), List.of(), narrowing).over(times::has);
        add(own.groups, TimePeriodExpression.PeriodUse.GROUP, isNew, periods);
        add(own.tests, TimePeriodExpression.PeriodUse.TEST, isNew, periods);
        return periods;
    }

    private static void add(
            List<Expression> values,
            TimePeriodExpression.PeriodUse use,
            Predicate<Expression> isNew,
            List<TimePeriodExpression> to) {
        for (Expression value : values) {
            if (isNew.test(value)) {
                to.add(TimePeriodExpression.of(value, use, null));
            }
        }
    }

    static List<Expression> conjunctsOf(List<Expression> conditions) {
        return conditions.stream().flatMap(each -> each.conjuncts().stream()).toList();
    }

    private static Stream<Expression> partsOver(Expression value, Predicate<String> followed) {
        if (value.columns().isEmpty()) {
            return Stream.empty();
        }
        return value.columns().stream().allMatch(followed)
                        && value.parts().stream().noneMatch(Expression.Marker.class::isInstance)
                ? Stream.of(value)
                : Stream.concat(
                        TimeFunctionTraits.overEachTime(value, followed),
                        value.arguments().stream().flatMap(argument -> partsOver(argument, followed)));
    }
}

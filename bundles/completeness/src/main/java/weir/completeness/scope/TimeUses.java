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

/** The expressions by which the steps passed so far group and test rows. Those of time alone become {@link Period}s. */
record TimeUses(List<Expression> groups, List<Expression> tests, Narrowing narrowing) {
    static final TimeUses NONE = new TimeUses(List.of(), List.of(), Narrowing.ALL);

    /** Which of a {@link Choice}'s pins and conditions rule out times, before any look-back is added. From most to least. */
    enum Narrowing {
        ALL,
        /** Those that competing rows share. */
        SHARED,
        NOTHING
    }

    TimeUses grouping(Collection<Expression> more) {
        return new TimeUses(
                Stream.concat(groups.stream(), more.stream()).distinct().toList(), tests, narrowing);
    }

    TimeUses testing(Collection<Expression> more) {
        return new TimeUses(
                groups, Stream.concat(tests.stream(), more.stream()).distinct().toList(), narrowing);
    }

    TimeUses narrowingBy(Narrowing most) {
        return new TimeUses(groups, tests, most.compareTo(narrowing) > 0 ? most : narrowing);
    }

    /** The greatest parts of them that read only some columns. */
    TimeUses over(Predicate<String> followed) {
        List<Expression> ofTests =
                tests.stream().flatMap(test -> partsOver(test, followed)).toList();
        return new TimeUses(List.of(), List.of(), narrowing)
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
    TimeUses through(Project projection) {
        return over(projection.columns().stream().map(Assignment::name).toList()::contains)
                .mapped(projection::inline);
    }

    TimeUses mapped(UnaryOperator<Expression> change) {
        return new TimeUses(
                groups.stream().map(change).toList(), tests.stream().map(change).toList(), narrowing);
    }

    /** @param isBound whether a condition is heeded already, as one end of the scope */
    List<Period> periods(Schema times, Choice choice, Predicate<Expression> isBound) {
        var periods = new ArrayList<Period>();
        Predicate<Expression> isNew = value -> partsOver(value, times::has).anyMatch(value::equals)
                && !TimeFunctions.isInstant(value)
                && !isBound.test(value)
                && periods.stream().noneMatch(period -> period.value().equals(value));
        if (narrowing != Narrowing.NOTHING) {
            for (Assignment pin : narrowing == Narrowing.ALL ? choice.pins() : choice.sharedPins()) {
                if (isNew.test(pin.expression())) {
                    periods.add(Period.of(pin.expression(), Period.Role.GROUP, pin.name()));
                }
            }
            List<Expression> conditions =
                    narrowing == Narrowing.ALL ? choice.sharing(List.of()).conditions() : choice.certain();
            add(conjunctsOf(conditions), Period.Role.FILTER, isNew, periods);
        }
        TimeUses own = new TimeUses(groups, conjunctsOf(tests), narrowing).over(times::has);
        add(own.groups, Period.Role.GROUP, isNew, periods);
        add(own.tests, Period.Role.TEST, isNew, periods);
        return periods;
    }

    private static void add(List<Expression> values, Period.Role role, Predicate<Expression> isNew, List<Period> to) {
        for (Expression value : values) {
            if (isNew.test(value)) {
                to.add(Period.of(value, role, null));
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
                        TimeFunctions.overEachTime(value, followed),
                        value.arguments().stream().flatMap(argument -> partsOver(argument, followed)));
    }
}

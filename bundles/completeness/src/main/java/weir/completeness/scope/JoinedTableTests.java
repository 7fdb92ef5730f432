package weir.completeness.scope;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/**
 * The expressions that mix a table's columns with a stream's, on their way down to the stream. There they may prove to bound its time.
 * In them, a column of the table is a call that reads no column, so it passes for a constant, and so is one that could not be followed.
 *
 * @param table null if its values come with the rows of another stream
 * @param rows which of the table's rows matter to a result
 * @param mayBeNull whether a row of the stream that matches none is kept
 * @param narrows whether a row of the stream that fails the certain conditions has no say
 * @param certain conditions that each pair of rows meets that matters
 * @param others whatever else rows are grouped or tested by
 */
record JoinedTableTests(
        @Nullable Plan table,
        ScopeRowSelector rows,
        boolean mayBeNull,
        boolean narrows,
        List<Expression> certain,
        List<Expression> others) {
    private static final String TABLE_COLUMN = "table column";
    private static final String UNKNOWN = "unknown value";

    /** Those of a join that has a table on one side, where the given rows of its output are required. */
    static JoinedTableTests ofJoin(Join join, boolean tableIsLeft, ResultRowDependencies required) {
        Plan table = tableIsLeft ? join.left() : join.right();
        boolean keepsTable = tableIsLeft ? join.type().keepsLeft() : join.type().keepsRight();
        boolean keepsStream =
                tableIsLeft ? join.type().keepsRight() : join.type().keepsLeft();
        List<Expression> on = join.condition().conjuncts();
        List<Expression> ofTableAlone = on.stream()
                .filter(test -> test.columns().stream().allMatch(table.schema()::has) && !hasMarker(test))
                .toList();
        return of(
                ofTableAlone.isEmpty() ? table : new Filter(table, Expression.allOf(ofTableAlone)).plan(),
                table.schema()::has,
                keepsStream,
                keepsTable
                        ? on
                        : Stream.concat(on.stream(), required.selector().certain().stream())
                                .toList(),
                required);
    }

    /** Those of some columns that come from a table in another way. They rule out no time. */
    static JoinedTableTests ofColumns(@Nullable Plan table, Set<String> columns, ResultRowDependencies required) {
        return of(table, columns::contains, false, required.selector().certain(), required)
                .widening();
    }

    private static JoinedTableTests of(
            @Nullable Plan table,
            Predicate<String> isOfTable,
            boolean mayBeNull,
            List<Expression> conditions,
            ResultRowDependencies required) {
        ScopeRowSelector all = required.selector();
        List<Expression> certain = GroupedTimeExpressions.conjunctsOf(conditions);
        Stream<Expression> others = Stream.concat(
                        required.uses().groups().stream(),
                        GroupedTimeExpressions.conjunctsOf(required.uses().tests()).stream())
                .filter(value -> !certain.contains(value));
        return new JoinedTableTests(
                table,
                new ScopeRowSelector(
                                all.sharedPins(), GroupedTimeExpressions.conjunctsOf(all.certain()), null, List.of())
                        .over(isOfTable)
                        .mapped(value -> value.columns().isEmpty() || hasMarker(value)
                                ? Stream.empty()
                                : Stream.of(withTableColumns(marking(value, isOfTable)))),
                mayBeNull,
                true,
                mixing(certain.stream(), isOfTable),
                mixing(others, isOfTable));
    }

    private static List<Expression> mixing(Stream<Expression> values, Predicate<String> isOfTable) {
        return values.map(value -> marking(value, isOfTable))
                .filter(value -> readsTable(value) && !value.columns().isEmpty())
                .distinct()
                .toList();
    }

    private static Expression marking(Expression value, Predicate<String> isOfTable) {
        return value.transform(part -> part instanceof Expression.Reference column && isOfTable.test(column.name())
                ? new Expression.Call(
                        TABLE_COLUMN, List.of(new Expression.Literal(column.name(), Type.STRING)), column.type())
                : part instanceof Expression.Marker ? unknown(part.type(), part.arguments()) : part);
    }

    /** The same, but that it rules out no time. */
    JoinedTableTests widening() {
        return new JoinedTableTests(table, rows, mayBeNull, false, certain, others);
    }

    boolean isEmpty() {
        return certain.isEmpty() && others.isEmpty();
    }

    /** The same where only some of the stream's columns can be followed. */
    JoinedTableTests over(Predicate<String> followed) {
        return mapped(value ->
                value.transform(part -> part instanceof Expression.Reference column && !followed.test(column.name())
                        ? unknown(part.type(), List.of())
                        : part));
    }

    JoinedTableTests mapped(UnaryOperator<Expression> change) {
        return new JoinedTableTests(
                table,
                rows,
                mayBeNull,
                narrows,
                certain.stream().map(change).toList(),
                others.stream().map(change).toList());
    }

    /** A value that follows from some others in a way that is not known. */
    static Expression unknown(Type type, List<Expression> sources) {
        return new Expression.Call(UNKNOWN, sources, type);
    }

    static boolean readsTable(Expression value) {
        return value.parts().stream().anyMatch(part -> isCall(part, TABLE_COLUMN));
    }

    static boolean isKnown(Expression value) {
        return value.parts().stream().noneMatch(part -> isCall(part, UNKNOWN)) && !hasMarker(value);
    }

    /** The same over the columns of {@link #input}, whose names are no time's. */
    static Expression withTableColumns(Expression value) {
        return value.transform(part -> isCall(part, TABLE_COLUMN)
                ? new Expression.Reference(
                        inInput(String.valueOf(
                                ((Expression.Literal) part.arguments().get(0)).value())),
                        part.type())
                : part);
    }

    /** The columns of a table that some expressions {@linkplain #withTableColumns over it} read. */
    static Plan input(Plan table, List<Expression> values) {
        List<String> read = Expression.columnsOf(values.stream()).toList();
        List<Field> fields = table.schema().fields();
        return new Project(
                        table,
                        fields.stream()
                                .filter(field -> read.contains(inInput(field.name())))
                                .map(field -> new Assignment(inInput(field.name()), Expression.Reference.to(field)))
                                .toList())
                .plan();
    }

    private static String inInput(String column) {
        return "$table " + column;
    }

    private static boolean hasMarker(Expression value) {
        return value.parts().stream().anyMatch(Expression.Marker.class::isInstance);
    }

    private static boolean isCall(Expression value, String function) {
        return value instanceof Expression.Call call && call.function().equals(function);
    }
}

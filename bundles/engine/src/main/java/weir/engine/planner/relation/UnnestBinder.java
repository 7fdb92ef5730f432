package weir.engine.planner.relation;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Project;
import weir.api.algebra.Unnest;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.Invocation;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Binds UNNEST over the relation that stands before it, whose form the result keeps. */
public final class UnnestBinder {
    private static final String UNNEST = "unnest";
    private static final String SERIES = "generate_series";

    private final QueryPlanningEnvironment environment;
    private final From.Unnest syntax;
    private final @Nullable VisibleColumns enclosing;
    private final Name alias;
    private final List<Name> given;

    /**
     * @param from one that {@link #isUnnest}
     * @param enclosing in a subquery, the columns of the select around it
     */
    public UnnestBinder(QueryPlanningEnvironment environment, From from, @Nullable VisibleColumns enclosing) {
        this.environment = environment;
        this.enclosing = enclosing;
        From call = from instanceof From.Aliased aliased ? aliased.input() : from;
        syntax = call instanceof From.Applied series ? unnestOf(series.operator()) : (From.Unnest) call;
        alias = from instanceof From.Aliased aliased
                ? aliased.alias()
                : new Name(call instanceof From.Applied ? SERIES : UNNEST, syntax.place());
        given = from instanceof From.Aliased aliased ? aliased.columns() : List.of();
    }

    private static From.Unnest unnestOf(Invocation series) {
        var bounds = new ArrayList<Term>();
        for (Invocation.Argument argument : series.arguments()) {
            if (argument.name() != null) {
                throw new ScriptException(
                        argument.name().place(), "write GENERATE_SERIES(from, to [, step]), with no names");
            }
            bounds.add(argument.value());
        }
        return new From.Unnest(
                List.of(new Term.Call(series.name(), bounds, false, null, null)),
                false,
                series.name().place());
    }

    /** Whether it is an UNNEST, or a GENERATE_SERIES that stands for one, with an alias or without. */
    public static boolean isUnnest(From from) {
        From call = from instanceof From.Aliased aliased ? aliased.input() : from;
        return call instanceof From.Unnest
                || (call instanceof From.Applied applied
                        && applied.operator().name().is(SERIES));
    }

    public static void refuseWindow(From.Windowed windowed) {
        if (isUnnest(windowed.input())) {
            throw new ScriptException(
                    windowed.window().name().place(),
                    "UNNEST takes no window; put the window on the stream before it, or on a subquery around both");
        }
    }

    /** Turns {@code a, UNNEST(x) JOIN b} into {@code (a, UNNEST(x)) JOIN b}, so that each UNNEST or LATERAL is the right side of a join with all before it. */
    public static From.Joined regrouped(From.Joined join) {
        boolean isComma = join.on() == null && join.using().isEmpty();
        if (!isComma || !(join.right() instanceof From.Joined rest) || !readsLeft(rest)) {
            return join;
        }
        From before = new From.Joined(join.left(), JoinType.INNER, rest.left(), null, List.of(), join.place());
        return new From.Joined(
                before, rest.type(), rest.matching(), rest.right(), rest.on(), rest.using(), rest.place());
    }

    private static boolean readsLeft(From from) {
        return isLateral(from)
                || (from instanceof From.Joined join
                        && !join.type().keepsRight()
                        && (isLateral(join.right()) || readsLeft(join.left())));
    }

    private static boolean isLateral(From from) {
        return isUnnest(from)
                || (from instanceof From.Aliased aliased ? aliased.input() : from) instanceof From.Lateral;
    }

    /** @param join null where it stands first in FROM */
    public BoundRelation bind(BoundRelation left, From.@Nullable Joined join) {
        if (join != null
                && (join.type().keepsRight()
                        || join.matching() != From.Matching.PAIRS
                        || !join.using().isEmpty())) {
            throw new ScriptException(
                    join.place(),
                    "UNNEST reads the rows before it, so it takes CROSS JOIN, JOIN ... ON or LEFT JOIN ... ON");
        }
        if (left.scope().entries().stream()
                .anyMatch(entry -> entry.qualifier() != null && alias.is(entry.qualifier()))) {
            throw new ScriptException(
                    alias.place(),
                    "both sides of this join are called '" + alias.text() + "'; give one another name with AS");
        }
        List<Expression> collections = binder(left, "UNNEST").bind(syntax.collections());
        List<Field> made = columnsOf(collections);
        Schema added = Schema.EMPTY;
        for (Field column : made) {
            added = added.plus(
                    Schema.of(new Field(left.plan().schema().plus(added).unusedName(column.name()), column.type())));
        }
        var unnest = new Unnest(
                left.plan(),
                collections,
                added,
                join != null && join.type().keepsLeft(),
                Expression.Literal.TRUE,
                List.of());
        List<Assignment> values = spread(made, added);
        Project named = Project.keeping(unnest.plan());
        var entries = new ArrayList<VisibleColumns.VisibleColumn>();
        for (Assignment value : values) {
            Field field;
            if (value.expression() instanceof Expression.Reference column) {
                field = new Field(column.name(), column.type());
            } else {
                field = new Field(
                        named.plan().schema().unusedName(value.name()),
                        value.expression().type());
                named = named.plus(new Assignment(field.name(), value.expression()));
            }
            String name =
                    entries.size() < given.size() ? given.get(entries.size()).text() : value.name();
            entries.add(new VisibleColumns.VisibleColumn(
                    alias.text(), name, field, VisibleColumns.Visibility.LISTED, false));
        }
        var result = new BoundRelation(named.plan(), left.scope().plus(new VisibleColumns(entries)), left.form());
        Term on = join == null ? null : join.on();
        Expression condition = on == null
                ? Expression.Literal.TRUE
                : named.inline(binder(result, "ON").condition(on));
        Plan plan = unnest.with(condition, List.of()).plan();
        return result.with(
                result.plan().schema().equals(plan.schema()) ? plan : new Project(plan, named.columns()).plan());
    }

    private TermBinder binder(BoundRelation rows, String clause) {
        return rows.with(rows.scope().within(enclosing)).binder(environment, clause);
    }

    /** Under the names that they have unless the alias gives others. */
    private List<Field> columnsOf(List<Expression> collections) {
        var columns = new ArrayList<Field>();
        for (int index = 0; index < collections.size(); index++) {
            Type type = collections.get(index).type();
            if (type instanceof Type.MapOf map) {
                columns.addAll(map.entry().schema().fields());
            } else if (type instanceof Type.ArrayOf array) {
                String name = index < given.size()
                        ? given.get(index).text()
                        : collections.size() == 1 ? alias.text() : UNNEST;
                columns.add(new Field(name, array.element()));
            } else {
                throw new ScriptException(
                        syntax.collections().get(index).place(),
                        "UNNEST takes an ARRAY or a MAP, and this is a " + type
                                + (type == Type.STRING ? "; CAST a JSON text to ARRAY<...> first" : ""));
            }
        }
        if (syntax.ordinality()) {
            columns.add(new Field("ordinality", Type.BIGINT));
        }
        return columns;
    }

    /** The columns that the user gets. An array of rows gives their fields if the alias names more columns than there are otherwise. */
    private List<Assignment> spread(List<Field> made, Schema added) {
        var values = new ArrayList<Assignment>();
        for (int index = 0; index < made.size(); index++) {
            Expression column = Expression.Reference.to(added.fields().get(index));
            if (given.size() > made.size() && column.type() instanceof Type.RowOf row) {
                for (String field : row.schema().names()) {
                    values.add(new Assignment(
                            field,
                            new OverloadResolver(environment)
                                    .call(
                                            new Name("field", syntax.place()),
                                            List.of(column, TermBinder.literal(field)))));
                }
            } else {
                values.add(new Assignment(made.get(index).name(), column));
            }
        }
        if (given.size() > values.size()) {
            throw new ScriptException(
                    given.get(values.size()).place(),
                    "this UNNEST gives only " + values.size() + (values.size() == 1 ? " column" : " columns")
                            + (syntax.ordinality() ? "" : "; WITH ORDINALITY adds each element's number"));
        }
        return values;
    }
}

package weir.engine.planner.subquery;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.JoinType;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.JoinBinder;

/** The joins in which one side is a subquery of the other: SEMI, ANTI and LATERAL, and those with a subquery in ON. */
public final class DependentJoinBinder {
    private final QueryPlanningEnvironment environment;
    private final SubqueryBinder.InnerSelects selects;
    private final From.Joined syntax;
    private final @Nullable VisibleColumns enclosing;

    /** @param enclosing the columns of the select that this one is a subquery of */
    public DependentJoinBinder(
            QueryPlanningEnvironment environment,
            SubqueryBinder.InnerSelects selects,
            From.Joined syntax,
            @Nullable VisibleColumns enclosing) {
        this.environment = environment;
        this.selects = selects;
        this.syntax = syntax;
        this.enclosing = enclosing;
    }

    public static boolean takes(From.Joined syntax) {
        Term on = syntax.on();
        return syntax.matching() == From.Matching.SEMI
                || syntax.matching() == From.Matching.ANTI
                || (syntax.matching() == From.Matching.PAIRS && on != null && hasSubquery(on));
    }

    /** @param named gives the subquery's result its alias */
    public BoundRelation lateral(BoundRelation left, From.Lateral lateral, UnaryOperator<BoundRelation> named) {
        if (syntax.type().keepsRight() || syntax.matching() == From.Matching.ASOF) {
            throw new ScriptException(
                    syntax.place(),
                    "LATERAL is worked out for each row before it; use JOIN, LEFT JOIN, CROSS JOIN or a comma");
        }
        BoundRelation outer = enclosed(left);
        OuterColumns columns = OuterColumns.of(outer.scope(), syntax.place());
        BoundRelation inner = named.apply(selects.inner(lateral.select(), outer.with(columns.scope(outer.scope()))));
        return dependent(outer, inner, SubqueryBinder.hasWindow(lateral.select()));
    }

    public BoundRelation bind(BoundRelation left, BoundRelation right) {
        Term on = syntax.on();
        if (on == null || syntax.matching() != From.Matching.PAIRS || syntax.type() == JoinType.LEFT) {
            return dependent(enclosed(left), right, false);
        }
        if (syntax.type() == JoinType.FULL) {
            throw new ScriptException(
                    syntax.place(),
                    "a FULL JOIN takes no subquery in ON; select its value in the side that it speaks of");
        }
        if (syntax.type() == JoinType.RIGHT) {
            BoundRelation swapped = dependent(enclosed(right), left, false);
            List<VisibleColumns.VisibleColumn> entries = swapped.scope().entries();
            int kept = right.scope().entries().size();
            return swapped.with(new VisibleColumns(
                    DecorrelatedRows.both(entries.subList(kept, entries.size()), entries.subList(0, kept))));
        }
        var plain = new From.Joined(
                syntax.left(), JoinType.INNER, syntax.right(), conjunctsOf(on, false), List.of(), syntax.place());
        BoundRelation pairs =
                enclosed(new JoinBinder(environment, plain, selects.isUpdating(), enclosing).bind(left, right));
        var subqueries = new SubqueryBinder(environment, pairs, selects);
        return subqueries.filter(
                pairs, pairs.binder(environment, "ON").with(subqueries).condition(conjunctsOf(on, true)));
    }

    private BoundRelation dependent(BoundRelation outer, BoundRelation inner, boolean hasOwnWindow) {
        JoinBinder.requireOwnNames(outer.scope(), inner.scope(), syntax.place());
        OuterColumns columns = OuterColumns.of(outer.scope(), syntax.place());
        var subquery = new SubqueryJoin.BoundSubquery(
                matches(columns.scope(outer.scope()), inner), columns, hasOwnWindow, syntax.place());
        SubqueryJoin join = SubqueryBinder.joinOf(environment, selects, outer, subquery, UnaryOperator.identity());
        if (syntax.matching() != From.Matching.PAIRS) {
            var found = new Assignment(join.freshName("matched"), join.exists(Expression.Literal.TRUE));
            Expression isFound = Expression.Reference.to(found.field());
            BoundRelation marked = join.with(List.of(found));
            return marked.with(new Filter(
                            marked.plan(), syntax.matching() == From.Matching.SEMI ? isFound : Conditions.not(isFound))
                    .plan());
        }
        if (!syntax.using().isEmpty()) {
            throw new ScriptException(syntax.place(), "LATERAL takes no USING; write the condition with ON");
        }
        List<Field> fields = inner.visible().fields();
        var added = new ArrayList<Assignment>();
        for (Expression value : join.pairs(syntax.type() != JoinType.INNER, fields)) {
            added.add(new Assignment(join.freshName(fields.get(added.size()).name()), value));
        }
        BoundRelation joined = join.with(added);
        // Sides that are stepped alike have one window.
        List<Field> bounds =
                joined.bounds().size() == inner.bounds().size() ? inner.bounds().fields() : List.of();
        return joined.with(joined.scope()
                .plus(inner.scope()
                        .outOfOrder(Schema.EMPTY)
                        .map(entry -> entry.with(
                                bounds.contains(entry.field())
                                        ? joined.bounds().fields().get(bounds.indexOf(entry.field()))
                                        : added.get(fields.indexOf(entry.field()))
                                                .field()))));
    }

    /** The inner rows that meet the condition for an outer row. */
    private BoundRelation matches(VisibleColumns outer, BoundRelation inner) {
        BoundRelation both = inner.with(outer.plus(inner.scope()).within(enclosing));
        var subqueries = new SubqueryBinder(environment, both, selects);
        var conditions = new ArrayList<Expression>();
        for (Name name : syntax.using()) {
            var column = new Term.Reference(null, name);
            conditions.add(new OverloadResolver(environment)
                    .call(
                            new Name("=", name.place()),
                            List.of(
                                    outer.map(UnaryOperator.identity())
                                            .resolve(column)
                                            .reference(),
                                    inner.scope().resolve(column).reference())));
        }
        Term on = syntax.on();
        if (on != null) {
            conditions.add(both.binder(environment, "ON").with(subqueries).condition(on));
        }
        Expression condition = Expression.allOf(conditions);
        return condition.equals(Expression.Literal.TRUE) ? inner : subqueries.filter(inner, condition);
    }

    private BoundRelation enclosed(BoundRelation relation) {
        return relation.with(relation.scope().within(enclosing));
    }

    private static Term conjunctsOf(Term condition, boolean withSubquery) {
        List<Term> all = condition instanceof Term.Call call && call.function().is("and")
                ? call.arguments()
                : List.of(condition);
        List<Term> chosen =
                all.stream().filter(term -> hasSubquery(term) == withSubquery).toList();
        return chosen.isEmpty()
                ? new Term.Literal(true, condition.place())
                : chosen.size() == 1
                        ? chosen.get(0)
                        : Term.Call.of("and", condition.place(), chosen.toArray(Term[]::new));
    }

    private static boolean hasSubquery(Term term) {
        if (term instanceof Term.Call call) {
            return call.arguments().stream().anyMatch(DependentJoinBinder::hasSubquery);
        }
        if (term instanceof Term.Case choice) {
            return Stream.concat(
                            choice.branches().stream()
                                    .flatMap(branch -> Stream.of(branch.condition(), branch.result())),
                            Stream.ofNullable(choice.otherwise()))
                    .anyMatch(DependentJoinBinder::hasSubquery);
        }
        return term instanceof Term.Cast cast
                ? hasSubquery(cast.operand())
                : term instanceof Term.Relation || term instanceof Term.Exists || term instanceof Term.Quantified;
    }
}

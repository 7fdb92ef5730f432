package weir.engine.planner.select;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.data.Schema;
import weir.api.function.AggregateFunction;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationStreamConversions;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.relation.SetOperationBinder;
import weir.engine.planner.subquery.SubqueryBinder;

/** Binds one SELECT block over its FROM clause, with the ORDER BY that follows it. */
final class SelectBlockBinder implements TermBinder.MultiRowTermBinder {
    private final QueryPlanningEnvironment environment;
    private final Select.Block block;
    private final Select.@Nullable Ordered order;
    private final BoundRelation input;
    private final UnaryOperator<BoundRelation> soFar;
    private final GroupByBinder groupByBinder;
    private final OverClauseBinder clauseBinder;
    private final SubqueryBinder subqueries;
    private final TermBinder binder;
    private final List<Problem> problems = new ArrayList<>();
    /** The result columns under their titles, over the input's rows. */
    private final List<Assignment> items = new ArrayList<>();
    /** Where each field was first named outside an aggregate. */
    private final Map<String, Name> mentions = new HashMap<>();

    private boolean aliasesKnown;

    /** @param soFar makes the input of a step that takes many rows together */
    SelectBlockBinder(
            QueryPlanningEnvironment environment,
            Select.Block block,
            Select.@Nullable Ordered order,
            BoundRelation input,
            UnaryOperator<BoundRelation> soFar,
            SubqueryBinder subqueries) {
        this.subqueries = subqueries;
        this.soFar = soFar;
        this.environment = environment;
        this.block = block;
        this.order = order;
        this.input = input;
        var fields = new UniqueFieldNames(input.plan().schema());
        groupByBinder = new GroupByBinder(input, fields, environment.settings());
        clauseBinder = new OverClauseBinder(environment, fields);
        binder = new TermBinder(environment, input.plan(), input.scope(), this).with(subqueries);
    }

    BoundRelation bind() {
        block.items().forEach(item -> collectingProblems(() -> addItem(item)));
        var where = new ArrayList<Expression>();
        Optional.ofNullable(block.where())
                .ifPresent(term -> collectingProblems(() -> where.add(
                        input.binder(environment, "WHERE").with(subqueries).condition(term))));
        if (!problems.isEmpty()) {
            throw new ScriptException(problems);
        }
        aliasesKnown = true;
        block.groupBy().forEach(term -> groupByBinder.addEntry(term, this::groupKey));
        Expression having =
                block.having() == null ? null : overGroupsOnly(binder.condition(block.having()), block.having());
        Expression qualify = block.qualify() == null ? null : qualifying(block.qualify());
        List<Rank.Key> sortKeys =
                order == null || block.distinct() ? List.of() : OrderByBinder.keys(order.orderBy(), this::sortKey);

        BoundRelation relation = where.isEmpty() ? input : subqueries.filter(input, where.get(0));
        UnaryOperator<Expression> lift = UnaryOperator.identity();
        if (!groupByBinder.isEmpty() || having != null || block.includeEmpty() != null) {
            relation = groupByBinder.aggregate(subqueries.joinFor(relation, groupByBinder.expressions()), block, soFar);
            Schema bounds = relation.bounds();
            lift = expression -> groupByBinder.lift(expression, bounds, this::ungrouped);
        }
        relation = subqueries.joinRest(relation, lift);
        if (having != null) {
            relation = relation.with(new Filter(relation.plan(), lift.apply(having)).plan());
        }
        relation = subqueries.joinRest(clauseBinder.apply(relation, lift, soFar), lift);
        if (qualify != null) {
            relation = relation.with(new Filter(relation.plan(), lift.apply(qualify)).plan());
        }
        if (order != null && !block.distinct()) {
            relation = OrderByBinder.apply(soFar.apply(relation), order, OrderByBinder.lifted(sortKeys, lift));
        }
        relation = project(relation, lift);
        if (block.distinct()) {
            relation = soFar.apply(relation);
            relation = order == null
                    ? SetOperationBinder.distinct(relation)
                    : OrderByBinder.ofResult(environment, SetOperationBinder.distinct(relation), byPosition(order));
        }
        boolean stillARelation = relation.form() instanceof RelationTemporalForm.ContinuousForm
                && block.yields() == Select.Yield.DEFAULT;
        return stillARelation ? relation : RelationStreamConversions.apply(relation, block.yields(), block.place());
    }

    @Override
    public Expression aggregate(Term.Call call, AggregateFunction function, TermBinder terms) {
        return groupByBinder.addMeasure(call, function, terms);
    }

    @Override
    public Expression grouping(Term.Call call, TermBinder terms) {
        return groupByBinder.addGrouping(call, terms);
    }

    @Override
    public Expression analytic(Term.Call call, Term.Over over, TermBinder terms) {
        return clauseBinder.add(call, over, terms.with(new TermBinder.MultiRowTermBinder() {
            @Override
            public Expression aggregate(Term.Call inner, AggregateFunction function, TermBinder within) {
                return groupByBinder.addMeasure(inner, function, within);
            }

            @Override
            public Expression grouping(Term.Call inner, TermBinder within) {
                return groupByBinder.addGrouping(inner, within);
            }

            @Override
            public Expression analytic(Term.Call inner, Term.Over innerOver, TermBinder within) {
                return TermBinder.MultiRowTermBinder.refusedIn("another call with OVER")
                        .analytic(inner, innerOver, within);
            }

            @Override
            public Optional<Expression> column(Term.Reference reference) {
                return SelectBlockBinder.this.column(reference);
            }
        }));
    }

    /** After the select list, a name that is no column may be one of its aliases. */
    @Override
    public Optional<Expression> column(Term.Reference reference) {
        Optional<Expression> aliased =
                aliasesKnown && !input.scope().has(reference.name()) ? item(reference) : Optional.empty();
        if (aliased.isEmpty()) {
            mentions.putIfAbsent(input.scope().resolve(reference).field().name(), reference.name());
        }
        return aliased;
    }

    private void addItem(Select.Item item) {
        if (item.term() instanceof Term.Star star) {
            if (block.from() == null) {
                throw new ScriptException(star.place(), "* needs a FROM clause");
            }
            for (VisibleColumns.VisibleColumn entry : input.scope().star(star.qualifier())) {
                mentions.putIfAbsent(entry.field().name(), new Name(entry.name(), star.place()));
                items.add(new Assignment(entry.name(), entry.reference()));
            }
            return;
        }
        Optional<List<Assignment>> expanded = item.alias() == null ? binder.expandStar(item.term()) : Optional.empty();
        String title = item.title();
        items.addAll(expanded.orElseGet(() -> List.of(new Assignment(title, binder.bind(item.term())))));
    }

    private Optional<Expression> item(Term term) {
        if (!(term instanceof Term.Reference reference) || reference.qualifier() != null) {
            return Optional.empty();
        }
        List<Expression> named = items.stream()
                .filter(item -> reference.name().is(item.name()))
                .map(Assignment::expression)
                .distinct()
                .toList();
        if (named.size() > 1) {
            throw new ScriptException(
                    term.place(),
                    "several result columns are called '" + reference.name().text() + "'; tell them apart with AS");
        }
        return named.stream().findFirst();
    }

    private Expression groupKey(Term term) {
        Expression key =
                OrderByBinder.position(term, items).map(Assignment::expression).orElseGet(() -> binder.bind(term));
        if (!key.columns().stream()
                .allMatch(column -> input.plan().schema().has(column) || subqueries.provides(column))) {
            throw new ScriptException(
                    term.place(), "GROUP BY cannot take an aggregate or a call with OVER; compute it in a subquery");
        }
        return key;
    }

    private Expression overGroupsOnly(Expression having, Term term) {
        if (having.columns().stream().anyMatch(clauseBinder::makes)) {
            throw new ScriptException(
                    term.place(), "a call with OVER cannot stand in HAVING; use QUALIFY, or compute it in a subquery");
        }
        return having;
    }

    private Expression qualifying(Term term) {
        Expression condition = binder.condition(term);
        if (clauseBinder.isEmpty()) {
            throw new ScriptException(
                    term.place(),
                    "QUALIFY tests the results of calls with OVER, and this select has none; use WHERE or HAVING");
        }
        return condition;
    }

    private Expression sortKey(Term term) {
        return OrderByBinder.position(term, items)
                .map(Assignment::expression)
                .or(() -> item(term))
                .orElseGet(() -> binder.bind(term));
    }

    /** After DISTINCT only the result's columns are left, so each term of the order must be one of them. */
    private Select.Ordered byPosition(Select.Ordered ordered) {
        List<Expression> selected = items.stream().map(Assignment::expression).toList();
        List<Term.Ordering> positions = ordered.orderBy().stream()
                .map(ordering -> {
                    long position = selected.indexOf(sortKey(ordering.term())) + 1L;
                    if (position == 0) {
                        throw new ScriptException(
                                ordering.term().place(),
                                "with DISTINCT, ORDER BY takes only what is selected; select this too");
                    }
                    return new Term.Ordering(
                            new Term.Literal(position, ordering.term().place()),
                            ordering.descending(),
                            ordering.nullsFirst());
                })
                .toList();
        return new Select.Ordered(ordered.input(), positions, ordered.limit(), ordered.offset(), ordered.place());
    }

    /** The result's columns, and behind them, with no names that a user knows, the window's bounds. */
    private BoundRelation project(BoundRelation relation, UnaryOperator<Expression> lift) {
        var fields = new UniqueFieldNames(Schema.EMPTY);
        var columns = new ArrayList<Assignment>();
        var entries = new ArrayList<VisibleColumns.VisibleColumn>();
        for (Assignment item : items) {
            var column = new Assignment(fields.fresh(item.name()), lift.apply(item.expression()));
            boolean followsTime = relation.scope().followsTime(column.expression());
            columns.add(column);
            entries.add(new VisibleColumns.VisibleColumn(
                    null, item.name(), column.field(), VisibleColumns.Visibility.LISTED, followsTime));
        }
        List<Assignment> bounds = relation.bounds().fields().stream()
                .map(bound -> new Assignment(fields.fresh(bound.name()), Expression.Reference.to(bound)))
                .toList();
        columns.addAll(bounds);
        RelationTemporalForm form = relation.form() instanceof RelationTemporalForm.SteppedForm stepped
                ? stepped.with(new Schema(bounds.stream().map(Assignment::field).toList()))
                : relation.form();
        return new BoundRelation(new Project(relation.plan(), columns).plan(), new VisibleColumns(entries), form);
    }

    private ScriptException ungrouped(String field) {
        Name name = mentions.getOrDefault(field, new Name(field, block.place()));
        return new ScriptException(
                name.place(),
                "'" + name.text()
                        + "' has no single value in a group; add it to GROUP BY, or put it in an aggregate such as LAST("
                        + name.text() + ")");
    }

    private void collectingProblems(Runnable binding) {
        try {
            binding.run();
        } catch (ScriptException wrong) {
            problems.addAll(wrong.problems());
        }
    }
}

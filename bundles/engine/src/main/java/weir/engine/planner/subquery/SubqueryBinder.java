package weir.engine.planner.subquery;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Filter;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.From;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.Subqueries;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.UniqueFieldNames;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.interval.JoinIntervalFinder;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationTemporalForm;

/** The subqueries in the expressions of one select. Each is bound to columns that a join adds before the step that reads them. */
public final class SubqueryBinder implements Subqueries {
    /** The kind of the step that a select with no FROM reads. */
    public static final String ONE_ROW = "one_row";

    private final QueryPlanningEnvironment environment;
    private final BoundRelation input;
    private final InnerSelects selects;
    private final UniqueFieldNames names;

    /** BETWEEN and CASE hold their operand several times. */
    private final IdentityHashMap<Term, Expression> bound = new IdentityHashMap<>();

    private final List<PendingSubquery> pending = new ArrayList<>();

    /** Binds a select that may read the columns of another. */
    public interface InnerSelects {
        /** @param outer the rows of that other, under the names that the inner select has for their columns */
        BoundRelation inner(Select select, BoundRelation outer);

        /** Whether a stream with no window is taken as all its rows so far. */
        boolean isUpdating();
    }

    /**
     * One that has yet to be joined.
     *
     * @param operands what it is compared with
     */
    private record PendingSubquery(
            SubqueryJoin.BoundSubquery subquery, Schema answers, List<Expression> operands, Question question) {}

    private interface Question {
        /** @param onlyTruth whether NULL may be taken for FALSE */
        List<Expression> ask(SubqueryJoin join, List<Expression> operands, boolean onlyTruth);
    }

    public SubqueryBinder(QueryPlanningEnvironment environment, BoundRelation input, InnerSelects selects) {
        this.environment = environment;
        this.input = input;
        this.selects = selects;
        names = new UniqueFieldNames(input.plan().schema());
    }

    @Override
    public Expression bind(Term term, TermBinder terms) {
        Expression known = bound.get(term);
        if (known == null) {
            known = term instanceof Term.Relation scalar
                    ? scalar(scalar)
                    : term instanceof Term.Exists exists ? exists(exists) : quantified((Term.Quantified) term, terms);
            bound.put(term, known);
        }
        return known;
    }

    /** Whether a column is a subquery's answer, or belongs to a select further out. */
    public boolean provides(String column) {
        return OuterColumns.isOuter(column) || pending.stream().anyMatch(each -> each.answers.has(column));
    }

    /** The rows that meet a condition. What needs no subquery is tested first. */
    public BoundRelation filter(BoundRelation relation, Expression condition) {
        List<Expression> later = condition.conjuncts().stream()
                .filter(conjunct -> !readBy(conjunct.columns()).isEmpty())
                .toList();
        List<Expression> first = condition.conjuncts().stream()
                .filter(conjunct -> !later.contains(conjunct))
                .toList();
        BoundRelation rows = later.isEmpty()
                ? tested(relation, condition)
                : first.isEmpty() ? relation : tested(relation, Expression.allOf(first));
        for (Expression conjunct : later) {
            Set<String> needingNull =
                    Set.copyOf(columnsWhoseNullsMatter(conjunct).toList());
            for (PendingSubquery each : readBy(conjunct.columns())) {
                boolean isOperand = pending.stream().anyMatch(other -> reads(other, each));
                rows = join(
                        rows,
                        each,
                        UnaryOperator.identity(),
                        !isOperand && Collections.disjoint(needingNull, each.answers.names()));
            }
            rows = rows.with(new Filter(rows.plan(), conjunct).plan());
        }
        return rows;
    }

    /** The rows with the answers that some expressions read. */
    public BoundRelation joinFor(BoundRelation relation, Stream<Expression> expressions) {
        BoundRelation rows = relation;
        for (PendingSubquery each : readBy(Expression.columnsOf(expressions).toList())) {
            rows = join(rows, each, UnaryOperator.identity(), false);
        }
        return rows;
    }

    /**
     * The rows with all the other answers whose operands they have.
     *
     * @param lift makes an expression over the select's input into one over these rows
     */
    public BoundRelation joinRest(BoundRelation relation, UnaryOperator<Expression> lift) {
        BoundRelation rows = relation;
        for (PendingSubquery each : List.copyOf(pending)) {
            Schema columns = rows.plan().schema();
            if (Expression.columnsOf(each.operands.stream().map(lift))
                    .allMatch(column -> columns.has(column) || OuterColumns.isOuter(column))) {
                rows = join(rows, each, lift, false);
            }
        }
        return rows;
    }

    private BoundRelation tested(BoundRelation relation, Expression condition) {
        Plan rows = relation.form() instanceof RelationTemporalForm.StreamForm
                        && !PlanVersionSetting.isVersion1(environment.settings())
                ? new JoinIntervalFinder(environment.zone(), new PluginBinderContext(environment))
                        .under(relation.plan(), condition.conjuncts())
                : relation.plan();
        return relation.with(new Filter(rows, condition).plan());
    }

    private static Stream<String> columnsWhoseNullsMatter(Expression condition) {
        if (condition instanceof Expression.Call call && Set.of("and", "or").contains(call.function())) {
            return call.arguments().stream().flatMap(SubqueryBinder::columnsWhoseNullsMatter);
        }
        return condition instanceof Expression.Reference ? Stream.empty() : condition.columns().stream();
    }

    /** Those that give any of the columns, each after those that its operands read. */
    private List<PendingSubquery> readBy(Collection<String> columns) {
        var read = new ArrayList<PendingSubquery>();
        for (int index = pending.size() - 1; index >= 0; index--) {
            PendingSubquery each = pending.get(index);
            if (!Collections.disjoint(each.answers.names(), columns)
                    || read.stream().anyMatch(other -> reads(other, each))) {
                read.add(0, each);
            }
        }
        return read;
    }

    private static boolean reads(PendingSubquery reader, PendingSubquery other) {
        return Expression.columnsOf(reader.operands.stream()).anyMatch(other.answers::has);
    }

    private BoundRelation join(
            BoundRelation rows, PendingSubquery each, UnaryOperator<Expression> lift, boolean onlyTruth) {
        pending.remove(each);
        var join = joinOf(environment, selects, rows, each.subquery, lift);
        List<Expression> values =
                each.question.ask(join, each.operands.stream().map(lift).toList(), onlyTruth);
        var answers = new ArrayList<Assignment>();
        values.forEach(value -> answers.add(new Assignment(each.answers.names().get(answers.size()), value)));
        return join.with(answers);
    }

    static SubqueryJoin joinOf(
            QueryPlanningEnvironment environment,
            InnerSelects selects,
            BoundRelation rows,
            SubqueryJoin.BoundSubquery subquery,
            UnaryOperator<Expression> lift) {
        var values = new LinkedHashMap<Expression.Reference, Expression>();
        subquery.outerColumns()
                .readUnder(subquery.relation().plan())
                .forEach((name, column) -> values.put(name, lift.apply(column)));
        return new SubqueryJoin(environment, selects.isUpdating(), rows, subquery, values);
    }

    private Expression exists(Term.Exists term) {
        return await(
                        inner(term.select(), term),
                        List.of(Type.BOOLEAN),
                        List.of(),
                        (join, operands, onlyTruth) -> List.of(join.exists(Expression.Literal.TRUE)))
                .get(0);
    }

    /** The count is tested where the value is needed, so that a branch which is not taken cannot fail. */
    private Expression scalar(Term.Relation term) {
        SubqueryJoin.BoundSubquery subquery = inner(term.select(), term);
        Field field = columnsOf(subquery, 1).get(0);
        var arguments = new ArrayList<>(await(
                subquery,
                List.of(Type.BIGINT, field.type()),
                List.of(),
                (join, operands, onlyTruth) -> join.countAndValue(field)));
        return new Expression.Call("single_value", arguments, field.type());
    }

    private Expression quantified(Term.Quantified term, TermBinder terms) {
        List<Expression> subjects =
                terms.bind(term.subject() instanceof Term.Tuple tuple ? tuple.terms() : List.of(term.subject()));
        if (subjects.stream()
                .flatMap(subject -> subject.parts().stream())
                .anyMatch(Expression.Marker.class::isInstance)) {
            throw new ScriptException(
                    term.place(),
                    "a label or a quality attribute cannot be compared with a subquery's rows; select it in a subquery first");
        }
        SubqueryJoin.BoundSubquery subquery = inner(term.select(), term);
        var comparison = new QuantifiedComparison(
                terms.overloads(), term, subquery.relation(), columnsOf(subquery, subjects.size()));
        Expression any = await(
                        subquery,
                        List.of(Type.BOOLEAN),
                        subjects,
                        (join, operands, onlyTruth) -> List.of(comparison.any(join, operands, onlyTruth)))
                .get(0);
        return term.all() ? Conditions.not(any) : any;
    }

    private List<Expression> await(
            SubqueryJoin.BoundSubquery subquery, List<Type> types, List<Expression> operands, Question question) {
        List<Field> answers = types.stream()
                .map(type -> new Field(names.fresh("subquery"), type))
                .toList();
        pending.add(new PendingSubquery(subquery, new Schema(answers), operands, question));
        return answers.stream().<Expression>map(Expression.Reference::to).toList();
    }

    private SubqueryJoin.BoundSubquery inner(Select select, Term term) {
        OuterColumns columns = OuterColumns.of(input.scope(), term.place());
        return new SubqueryJoin.BoundSubquery(
                selects.inner(select, input.with(columns.scope(input.scope()))),
                columns,
                hasWindow(select),
                term.place());
    }

    private static List<Field> columnsOf(SubqueryJoin.BoundSubquery subquery, int wanted) {
        List<Field> fields = subquery.relation().scope().entries().stream()
                .map(VisibleColumns.VisibleColumn::field)
                .toList();
        if (fields.size() != wanted) {
            throw new ScriptException(
                    subquery.place(),
                    "this subquery has " + fields.size() + (fields.size() == 1 ? " column" : " columns") + "; select "
                            + wanted);
        }
        return fields;
    }

    static boolean hasWindow(Select select) {
        if (select instanceof Select.Ordered ordered) {
            return hasWindow(ordered.input());
        }
        if (select instanceof Select.With with) {
            return hasWindow(with.body());
        }
        if (select instanceof Select.Combined combined) {
            return hasWindow(combined.left()) || hasWindow(combined.right());
        }
        return select instanceof Select.Block block && block.from() != null && hasWindow(block.from());
    }

    private static boolean hasWindow(From from) {
        if (from instanceof From.Joined joined) {
            return hasWindow(joined.left()) || hasWindow(joined.right());
        }
        return from instanceof From.Aliased aliased ? hasWindow(aliased.input()) : from instanceof From.Windowed;
    }
}

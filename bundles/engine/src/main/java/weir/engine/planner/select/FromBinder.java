package weir.engine.planner.select;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Project;
import weir.api.bind.Arguments;
import weir.api.bind.Operand;
import weir.api.data.Schema;
import weir.api.load.Shedder;
import weir.api.load.SheddingDeclarationKind;
import weir.api.operator.OperatorKind;
import weir.api.plan.Assignment;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.property.TemporalForm;
import weir.api.syntax.From;
import weir.api.syntax.Invocation;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.history.HistoryScan;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.AsofJoinBinder;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.JoinBinder;
import weir.engine.planner.relation.RelationInsertionsBinder;
import weir.engine.planner.relation.RelationStreamConversions;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.relation.UnnestBinder;
import weir.engine.planner.relation.WindowBinder;
import weir.engine.planner.relation.WindowOrOperatorArgumentBinder;
import weir.engine.planner.subquery.DependentJoinBinder;
import weir.engine.planner.subquery.SubqueryBinder;

/** Binds a FROM clause. */
final class FromBinder {
    private static final String PARTITION_BY = "partition_by";

    private final QueryPlanningEnvironment environment;
    private final RelationNameScope names;
    private final SelectBinder selects;
    private final Select.Emit emit;

    FromBinder(QueryPlanningEnvironment environment, RelationNameScope names, SelectBinder selects, Select.Emit emit) {
        this.environment = environment;
        this.names = names;
        this.selects = selects;
        this.emit = emit;
    }

    /** What a select with no FROM reads: a table of one row and no columns. */
    static Plan oneRow() {
        return Plan.making(SubqueryBinder.ONE_ROW, Parameters.NONE, List.of(), Schema.EMPTY);
    }

    BoundRelation bind(From from) {
        if (UnnestBinder.isUnnest(from)) {
            return new UnnestBinder(environment, from, selects.enclosing()).bind(BoundRelation.of(oneRow()), null);
        }
        if (from instanceof From.Joined written) {
            From.Joined joined = UnnestBinder.regrouped(written);
            if (UnnestBinder.isUnnest(joined.right())) {
                return new UnnestBinder(environment, joined.right(), selects.enclosing())
                        .bind(bind(joined.left()), joined);
            }
            if (!joined.equals(written)) {
                return bind(joined);
            }
        }
        if (from instanceof From.Named named) {
            return called(names.relation(named.name()), named.name());
        }
        if (from instanceof From.Aliased aliased) {
            return aliased(bind(aliased.input()), aliased);
        }
        if (from instanceof From.Subquery subquery) {
            return selects.nested(subquery.select());
        }
        if (from instanceof From.Windowed windowed) {
            UnnestBinder.refuseWindow(windowed);
            var arguments = new WindowOrOperatorArgumentBinder(environment, term -> operand(bind(relationIn(term))));
            return new WindowBinder(environment, arguments)
                    .bind(bind(windowed.input()), windowed.partitionBy(), windowed.window(), emit);
        }
        if (from instanceof From.Lateral lateral) {
            return selects.nested(lateral.select());
        }
        if (from instanceof From.Joined joined) {
            return joined(joined);
        }
        return applied(((From.Applied) from).operator());
    }

    private BoundRelation joined(From.Joined syntax) {
        BoundRelation left = bind(syntax.left());
        var dependent = new DependentJoinBinder(environment, selects, syntax, selects.enclosing());
        if (syntax.right() instanceof From.Lateral lateral) {
            return dependent.lateral(left, lateral, UnaryOperator.identity());
        }
        if (syntax.right() instanceof From.Aliased alias && alias.input() instanceof From.Lateral lateral) {
            return dependent.lateral(left, lateral, rows -> aliased(rows, alias));
        }
        BoundRelation right = bind(syntax.right());
        if (syntax.matching() == From.Matching.ASOF) {
            return new AsofJoinBinder(environment, syntax).bind(left, right);
        }
        return DependentJoinBinder.takes(syntax)
                ? dependent.bind(left, right)
                : new JoinBinder(environment, syntax, selects.isUpdating(), selects.enclosing()).bind(left, right);
    }

    private BoundRelation applied(Invocation invocation) {
        PluginRegistrySnapshot plugins = environment.plugins();
        Name name = invocation.name();
        if (name.is(HistoryScan.NAME)) {
            return history(invocation);
        }
        List<OperatorKind> callable = plugins.all(ExtensionPoint.OPERATOR).stream()
                .filter(kind -> !kind.describe().parameters().isEmpty())
                .toList();
        Optional<OperatorKind> operator = callable.stream()
                .filter(kind -> name.is(kind.describe().name()))
                .findFirst();
        if (operator.isPresent()) {
            return called(operated(invocation, operator.get()), name);
        }
        Optional<Shedder> shedder = plugins.find(ExtensionPoint.SHEDDER, name.text());
        if (shedder.isPresent()) {
            return shed(invocation, shedder.get());
        }
        if (plugins.find(ExtensionPoint.WINDOW, name.text()).isPresent()
                && !invocation.arguments().isEmpty()) {
            return bind(asWindow(invocation));
        }
        Stream<String> operators = callable.stream().map(kind -> kind.describe().name());
        throw PluginRegistrySnapshot.unknown(
                "operator",
                name,
                Stream.concat(
                                operators,
                                Stream.concat(
                                        plugins.names(ExtensionPoint.WINDOW).stream(),
                                        plugins.names(ExtensionPoint.SHEDDER).stream()))
                        .toList());
    }

    private BoundRelation history(Invocation invocation) {
        if (invocation.arguments().size() != 1
                || !(relationIn(invocation.arguments().get(0).value()) instanceof From.Named stream)) {
            throw new ScriptException(
                    invocation.name().place(), "HISTORY takes the name of one live stream, as in HISTORY(readings)");
        }
        return called(names.history(stream.name()), stream.name());
    }

    /** An operator sees the rows that enter a continuous relation, and its result is a relation too. */
    private BoundRelation operated(Invocation invocation, OperatorKind operator) {
        var relations = new ArrayList<RelationInsertionsBinder>();
        Arguments given = new WindowOrOperatorArgumentBinder(environment, term -> operand(entering(term, relations)))
                .bind(invocation, operator.describe().parameters(), null);
        WindowOrOperatorArgumentBinder.requireSameClock(given.values(), given);
        var context = new PluginBinderContext(environment);
        Plan plan = operator.plan(given, context);
        relations.removeIf(relation -> !relation.areReadBy(plan));
        if (relations.isEmpty()) {
            BoundRelation result = BoundRelation.of(plan);
            Predicate<Plan> changes = rows -> context.properties(rows).form() == TemporalForm.CHANGING_RELATION;
            return changes.test(plan)
                            && given.relations().stream().map(Operand::plan).noneMatch(changes)
                            && !result.isTable()
                    ? result.with(new RelationTemporalForm.ContinuousForm(List.of(plan), List.of(plan)))
                    : result;
        }
        if (relations.size() > 1 || !relations.get(0).arePassedOnBy(plan, context)) {
            throw new ScriptException(
                    invocation.name().place(),
                    invocation.name().text()
                            + " takes a stream, and this is a relation whose rows also leave; make its select say ISTREAM, DSTREAM or RSTREAM");
        }
        return relations.get(0).withRetractions(BoundRelation.of(plan));
    }

    /** An argument as a stream. A continuous relation is added to the list. */
    private BoundRelation entering(Term argument, List<RelationInsertionsBinder> relations) {
        BoundRelation relation = bind(relationIn(argument));
        if (!(relation.form() instanceof RelationTemporalForm.ContinuousForm)
                || PlanVersionSetting.isVersion1(environment.settings())) {
            return RelationStreamConversions.asStream(relation);
        }
        var insertions = new RelationInsertionsBinder(relation);
        relations.add(insertions);
        return insertions.stream();
    }

    /** The rows that a shedder keeps are its input's in all else, and have that one's columns and form. */
    private BoundRelation shed(Invocation invocation, Shedder shedder) {
        SheddingDeclarationKind shedding =
                environment.plugins().shedding(invocation.name().place());
        var inputs = new ArrayList<BoundRelation>();
        var relations = new ArrayList<RelationInsertionsBinder>();
        Arguments given = new WindowOrOperatorArgumentBinder(environment, term -> {
                    inputs.add(entering(term, relations));
                    return inputs.get(0);
                })
                .bind(invocation, shedding.parametersOf(shedder), null);
        BoundRelation kept = inputs.get(0).with(shedding.call(shedder, given, new PluginBinderContext(environment)));
        return called(relations.isEmpty() ? kept : relations.get(0).withRetractions(kept), invocation.name());
    }

    /** A window that is called like an operator takes its stream first, and its partition's keys by name. */
    private static From asWindow(Invocation invocation) {
        var rest = new ArrayList<Invocation.Argument>();
        var partitionBy = new ArrayList<Term>();
        for (Invocation.Argument argument :
                invocation.arguments().subList(1, invocation.arguments().size())) {
            if (argument.name() != null && argument.name().is(PARTITION_BY)) {
                partitionBy.addAll(
                        argument.value() instanceof Term.Tuple tuple ? tuple.terms() : List.of(argument.value()));
            } else {
                rest.add(argument);
            }
        }
        return new From.Windowed(
                relationIn(invocation.arguments().get(0).value()),
                partitionBy,
                new Invocation(invocation.name(), rest));
    }

    private static From relationIn(Term term) {
        if (term instanceof Term.Reference reference && reference.qualifier() == null) {
            return new From.Named(reference.name());
        }
        if (term instanceof Term.Relation relation) {
            return new From.Subquery(relation.select(), relation.place());
        }
        throw new ScriptException(term.place(), "this must be a stream, a table, a view or a subquery");
    }

    /** The relation with no fields but those that the user knows, since an operator may carry them all through. */
    private static BoundRelation operand(BoundRelation relation) {
        BoundRelation stream = RelationStreamConversions.asStream(relation);
        Schema visible = stream.visible();
        return visible.equals(stream.plan().schema())
                ? stream
                : stream.with(new Project(
                                stream.plan(),
                                visible.fields().stream().map(Assignment::keep).toList())
                        .plan());
    }

    /** The listed names go to the first of the columns that {@code *} gives. */
    static BoundRelation aliased(BoundRelation relation, From.Aliased syntax) {
        var names = new ArrayDeque<>(syntax.columns());
        var entries = new ArrayList<VisibleColumns.VisibleColumn>();
        for (VisibleColumns.VisibleColumn entry : relation.scope().entries()) {
            entries.add(
                    names.isEmpty() || entry.visibility() != VisibleColumns.Visibility.LISTED
                            ? entry
                            : new VisibleColumns.VisibleColumn(
                                    null,
                                    names.remove().text(),
                                    entry.field(),
                                    entry.visibility(),
                                    entry.followsTime()));
        }
        if (!names.isEmpty()) {
            throw new ScriptException(
                    names.element().place(),
                    "'" + syntax.alias().text() + "' has " + (syntax.columns().size() - names.size())
                            + " columns, and this list names "
                            + syntax.columns().size() + "; leave some out");
        }
        return called(relation.with(new VisibleColumns(entries)), syntax.alias());
    }

    private static BoundRelation called(BoundRelation relation, Name name) {
        return relation.with(relation.scope().qualifiedBy(name.text()));
    }
}

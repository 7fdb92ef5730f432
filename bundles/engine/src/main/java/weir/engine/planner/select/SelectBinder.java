package weir.engine.planner.select;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Project;
import weir.api.algebra.WindowStep;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationStreamConversions;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.relation.SetOperationBinder;
import weir.engine.planner.relation.ValuesBinder;
import weir.engine.planner.relation.WindowBinder;
import weir.engine.planner.subquery.SubqueryBinder;

/** Binds whole selects. The scope of a result is its columns, in order. */
public final class SelectBinder implements SubqueryBinder.InnerSelects {
    private final QueryPlanningEnvironment environment;
    private final RelationNameScope names;
    private final Select.Emit emit;

    /** Whether a stream with no window is taken as all its rows so far, by the steps that would otherwise wait for its end. */
    private final boolean updating;

    /** In a subquery of an expression, the columns of the select around it. */
    private final @Nullable VisibleColumns enclosing;

    public SelectBinder(QueryPlanningEnvironment environment, RelationNameScope names) {
        this(environment, names, Select.Emit.FINAL, false, null);
    }

    private SelectBinder(
            QueryPlanningEnvironment environment,
            RelationNameScope names,
            Select.Emit emit,
            boolean updating,
            @Nullable VisibleColumns enclosing) {
        this.enclosing = enclosing;
        this.environment = environment;
        this.names = names;
        this.emit = emit;
        this.updating = updating;
    }

    @Override
    public boolean isUpdating() {
        return updating;
    }

    @Nullable
    VisibleColumns enclosing() {
        return enclosing;
    }

    /** Its windows are early if the outer ones are, and beside a continuous relation its streams are all their rows so far. */
    @Override
    public BoundRelation inner(Select select, BoundRelation outer) {
        boolean isEarly = outer.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.revised();
        return new SelectBinder(
                        environment,
                        names,
                        isEarly ? emit : Select.Emit.FINAL,
                        updating || outer.form() instanceof RelationTemporalForm.ContinuousForm,
                        outer.scope())
                .bind(select);
    }

    /** A query's own select, which alone gets the column {@code op} for EMIT CHANGES. The plan has just the result's columns, named as typed. */
    public Plan query(Select select) {
        BoundRelation result = emitted(select);
        return new Project(
                        result.plan(),
                        result.scope().entries().stream()
                                .map(entry -> new Assignment(entry.name(), entry.reference()))
                                .toList())
                .plan();
    }

    /** A select that something else reads: a view, a subquery or a name of WITH. Over a continuous window it stays a relation. */
    public BoundRelation nested(Select select) {
        BoundRelation bound = new SelectBinder(environment, names, Select.Emit.FINAL, updating, enclosing).bind(select);
        return PlanVersionSetting.isVersion1(environment.settings())
                ? RelationStreamConversions.apply(bound, Select.Yield.DEFAULT, select.place())
                : bound;
    }

    private BoundRelation emitted(Select select) {
        if (select instanceof Select.With with) {
            return within(with).emitted(with.body());
        }
        if (!(select instanceof Select.Emitted emitted)) {
            return RelationStreamConversions.apply(unionAll(select), Select.Yield.DEFAULT, select.place());
        }
        if (emitted.emit() == Select.Emit.FINAL) {
            return emitted(emitted.input());
        }
        if (emitted.emit() == Select.Emit.CHANGES) {
            return RelationStreamConversions.withOp(changing(emitted));
        }
        try {
            return RelationStreamConversions.whenComplete(early(emitted), emitted.place());
        } catch (NeedsClosedWindowException notEarly) {
            return emitted(emitted.input());
        }
    }

    /** A select whose own windows give their rows before they close. */
    private BoundRelation early(Select.Emitted emitted) {
        BoundRelation result =
                new SelectBinder(environment, names, emitted.emit(), false, enclosing).bind(emitted.input());
        if (!(result.form() instanceof RelationTemporalForm.SteppedForm stepped && stepped.revised())) {
            throw WindowBinder.needsTimedWindow(emitted.place());
        }
        return result;
    }

    /** Under EMIT CHANGES, rows come as soon as the select allows. An error that is the user's comes again in the last form that is tried. */
    private BoundRelation changing(Select.Emitted emitted) {
        try {
            return early(emitted);
        } catch (ScriptException | NeedsClosedWindowException notEarly) {
            return updated(emitted.input());
        }
    }

    /** A finite input may be taken whole instead, and is if its labels or its windows would mean something else at each instant. */
    private BoundRelation updated(Select select) {
        BoundRelation whole = null;
        try {
            whole = new SelectBinder(environment.quiet(), names, Select.Emit.FINAL, false, enclosing).bind(select);
        } catch (ScriptException mayNeedAnEnd) {
            // If it is wrong in any case, the next binding says so.
        }
        try {
            return whole != null && whole.isFinite() && !isPlain(whole.plan())
                    ? new SelectBinder(environment, names, Select.Emit.FINAL, false, enclosing).bind(select)
                    : new SelectBinder(environment, names, Select.Emit.FINAL, true, enclosing).bind(select);
        } catch (ScriptException notUpdatable) {
            if (whole == null) {
                throw notUpdatable;
            }
            return whole;
        }
    }

    private static boolean isPlain(Plan plan) {
        return plan.steps().stream()
                .noneMatch(step -> step.is(WindowStep.KIND)
                        || step.parameters().expressions().stream()
                                .flatMap(expression -> expression.parts().stream())
                                .anyMatch(Expression.Marker.class::isInstance));
    }

    /** In a query's result, a row that leaves a relation must not cancel an equal one that a stream beside it gives. */
    private BoundRelation unionAll(Select select) {
        if (!(select instanceof Select.Combined both && both.all() && both.operator() == Select.SetOperator.UNION)) {
            return bind(select);
        }
        return new SetOperationBinder(environment, false)
                .combineAsResult(unionAll(both.left()), unionAll(both.right()), both);
    }

    /** A continuous result is left as a relation. */
    private BoundRelation bind(Select select) {
        if (select instanceof Select.Block block) {
            return block(block, null);
        }
        if (select instanceof Select.With with) {
            return within(with).bind(with.body());
        }
        if (select instanceof Select.Values values) {
            return ValuesBinder.bind(
                    environment,
                    values,
                    values.rows().stream().map(this::valuesRow).toList());
        }
        if (select instanceof Select.Combined combined) {
            var sets = new SetOperationBinder(environment, updating);
            BoundRelation left = bind(combined.left());
            BoundRelation right = bind(combined.right());
            return PlanVersionSetting.isVersion1(environment.settings())
                    ? sets.combineAsResult(left, right, combined)
                    : sets.combine(left, right, combined);
        }
        if (select instanceof Select.Ordered ordered) {
            return ordered.input() instanceof Select.Block block
                    ? block(block, ordered)
                    : OrderByBinder.ofResult(environment, soFar(bind(ordered.input())), ordered);
        }
        var emitted = (Select.Emitted) select;
        return switch (emitted.emit()) {
            // Below the outermost select, nobody could tell that a row came early.
            case FINAL, WHEN_COMPLETE -> bind(emitted.input());
            case CHANGES -> updated(emitted.input());
        };
    }

    private BoundRelation block(Select.Block block, Select.@Nullable Ordered order) {
        BoundRelation from = block.from() == null
                ? BoundRelation.of(FromBinder.oneRow())
                : new FromBinder(environment, names, this, emit).bind(block.from());
        BoundRelation input = from.with(from.scope().within(enclosing));
        return new SelectBlockBinder(
                        environment, block, order, input, this::soFar, new SubqueryBinder(environment, input, this))
                .bind();
    }

    private BoundRelation valuesRow(List<Term> row) {
        List<Select.Item> items =
                row.stream().map(term -> new Select.Item(term, null, "value")).toList();
        return bind(new Select.Block(
                Select.Yield.DEFAULT,
                false,
                items,
                null,
                null,
                List.of(),
                null,
                null,
                row.get(0).place()));
    }

    private SelectBinder within(Select.With with) {
        return new SelectBinder(
                environment, names.with(with.name(), nested(with.definition())), emit, updating, enclosing);
    }

    /** The input of a step that takes many rows together. */
    private BoundRelation soFar(BoundRelation relation) {
        return updating ? RelationStreamConversions.asRowsSoFar(relation) : relation;
    }
}

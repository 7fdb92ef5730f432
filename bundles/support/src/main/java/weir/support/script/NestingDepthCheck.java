package weir.support.script;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.From;
import weir.api.syntax.Invocation;
import weir.api.syntax.Language;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;

/**
 * Measures a language's trees against {@link Language#MAX_NESTING}, never going deeper than that itself. Use one for
 * each statement or expression.
 */
public final class NestingDepthCheck {
    /** A tree may hold one node many times, as BETWEEN does its operand, and so be vast though its text is short. */
    private static final int MOST_NODES = 5_000_000;

    private final long limit;
    private int nodes;

    public NestingDepthCheck(long limit) {
        this.limit = limit;
    }

    public static ScriptException tooDeep(Place place, long limit) {
        return new ScriptException(
                place,
                "this nests more than " + limit + " deep; simplify it, or raise the setting "
                        + Language.MAX_NESTING.name());
    }

    public void check(Statement statement) {
        if (statement instanceof Statement.CreateView view) {
            select(view.select(), 1);
        } else if (statement instanceof Statement.CreateMaterializedView view) {
            select(view.select(), 1);
        } else if (statement instanceof Statement.CreateQuery query) {
            select(query.select(), 1);
        } else if (statement instanceof Statement.CreateStream stream) {
            stream.columns().forEach(this::column);
        } else if (statement instanceof Statement.CreateTable table) {
            table.columns().forEach(this::column);
        } else if (statement instanceof Statement.CreateFunction function) {
            check(function.body());
        } else if (statement instanceof Statement.CreateAggregate aggregate) {
            terms(aggregate.initialize(), 1);
            terms(aggregate.iterate(), 1);
            check(aggregate.terminate());
        }
    }

    public void check(Term term) {
        term(term, 1);
    }

    private void column(ColumnDefinition column) {
        if (column instanceof ColumnDefinition.Computed computed) {
            check(computed.term());
        }
    }

    private void select(Select select, int depth) {
        enter(select.place(), depth);
        int below = depth + 1;
        if (select instanceof Select.Block block) {
            block.items().forEach(item -> term(item.term(), below));
            from(block.from(), below);
            term(block.where(), below);
            terms(block.groupBy(), below);
            term(block.having(), below);
            term(block.qualify(), below);
        } else if (select instanceof Select.Values values) {
            values.rows().forEach(row -> terms(row, below));
        } else if (select instanceof Select.Combined combined) {
            select(combined.left(), below);
            select(combined.right(), below);
        } else if (select instanceof Select.Ordered ordered) {
            select(ordered.input(), below);
            orderings(ordered.orderBy(), below);
        } else if (select instanceof Select.Emitted emitted) {
            select(emitted.input(), below);
        } else if (select instanceof Select.With with) {
            select(with.definition(), below);
            select(with.body(), below);
        }
    }

    private void from(@Nullable From from, int depth) {
        int below = depth + 1;
        if (from instanceof From.Named named) {
            enter(named.name().place(), depth);
        } else if (from instanceof From.Subquery subquery) {
            select(subquery.select(), below);
        } else if (from instanceof From.Lateral lateral) {
            select(lateral.select(), below);
        } else if (from instanceof From.Unnest unnest) {
            terms(unnest.collections(), below);
        } else if (from instanceof From.Applied applied) {
            invocation(applied.operator(), depth);
        } else if (from instanceof From.Windowed windowed) {
            invocation(windowed.window(), depth);
            terms(windowed.partitionBy(), below);
            from(windowed.input(), below);
        } else if (from instanceof From.Aliased aliased) {
            enter(aliased.alias().place(), depth);
            from(aliased.input(), below);
        } else if (from instanceof From.Joined joined) {
            enter(joined.place(), depth);
            from(joined.left(), below);
            from(joined.right(), below);
            term(joined.on(), below);
        }
    }

    private void invocation(Invocation invocation, int depth) {
        enter(invocation.name().place(), depth);
        invocation.arguments().forEach(argument -> term(argument.value(), depth + 1));
    }

    private void term(@Nullable Term term, int depth) {
        if (term == null) {
            return;
        }
        enter(term.place(), depth);
        int below = depth + 1;
        if (term instanceof Term.Call call) {
            terms(call.arguments(), below);
            term(call.filter(), below);
            if (call.over() != null) {
                terms(call.over().partitionBy(), below);
                orderings(call.over().orderBy(), below);
                Term.Frame frame = call.over().frame();
                if (frame != null) {
                    term(frame.start().distance(), below);
                    term(frame.end().distance(), below);
                }
            }
        } else if (term instanceof Term.Cast cast) {
            term(cast.operand(), below);
        } else if (term instanceof Term.Case choice) {
            choice.branches().forEach(branch -> terms(List.of(branch.condition(), branch.result()), below));
            term(choice.otherwise(), below);
        } else if (term instanceof Term.Tuple tuple) {
            terms(tuple.terms(), below);
        } else if (term instanceof Term.Relation relation) {
            select(relation.select(), below);
        } else if (term instanceof Term.Exists exists) {
            select(exists.select(), below);
        } else if (term instanceof Term.Quantified quantified) {
            term(quantified.subject(), below);
            select(quantified.select(), below);
        } else if (term instanceof Term.GroupingSets grouping) {
            grouping.sets().forEach(set -> terms(set, below));
        }
    }

    private void terms(List<Term> terms, int depth) {
        for (Term term : terms) {
            term(term, depth);
        }
    }

    private void orderings(List<Term.Ordering> orderings, int depth) {
        orderings.forEach(ordering -> term(ordering.term(), depth));
    }

    private void enter(Place place, int depth) {
        if (depth > limit) {
            throw tooDeep(place, limit);
        }
        if (++nodes > MOST_NODES) {
            throw new ScriptException(
                    place,
                    "this grows to more than " + MOST_NODES
                            + " parts when it is spelled out; name what it repeats in a view");
        }
    }
}

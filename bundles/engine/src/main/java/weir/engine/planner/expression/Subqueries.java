package weir.engine.planner.expression;

import weir.api.plan.Expression;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;

/** Binds the subqueries that stand in a select's expressions. */
public interface Subqueries {
    Subqueries REFUSED = (term, terms) -> {
        throw new ScriptException(
                term.place(), "a subquery cannot stand here; select its value in a view, and use that column");
    };

    /** @param terms binds what it is compared with */
    Expression bind(Term term, TermBinder terms);
}

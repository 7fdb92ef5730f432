package weir.api.bind;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Plugin;
import weir.api.syntax.Name;
import weir.api.syntax.Term;

/** A function that sees its arguments unbound, and gives any expression: often a marker, for a rewrite to replace. */
@ConsumerType
public interface Macro extends Plugin {
    /**
     * One expression; its name is ignored. For a call with a {@code *} that stands alone in a select list, any number,
     * which become result columns under their names.
     */
    List<Assignment> expand(Term.Call call, Site site);

    /** Where a macro is called. */
    @ProviderType
    interface Site extends PlanContext {
        /** The plan of the FROM clause, or of the relation that an option's expression is about. */
        Plan input();

        /** The input's columns that belong to a relation of the FROM clause. */
        List<String> columnsOf(Name relation);

        /** Binds a term as if it stood in the call's place. */
        Expression bind(Term term);
    }
}

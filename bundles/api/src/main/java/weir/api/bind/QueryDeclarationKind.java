package weir.api.bind;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;

/**
 * A declaration that may be made on a query: {@code CREATE name ON query WITH (...)}. Its options stay with the query's plan, as they were
 * written. A running query follows when one is made, replaced or dropped.
 */
@ConsumerType
public interface QueryDeclarationKind extends DeclarationKind {
    /**
     * Refuses wrong options. They have been checked against its parameters.
     *
     * @throws ScriptException if they will not do
     */
    default void checkOnQuery(Options options) {}
}

package weir.api.bind;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Plan;
import weir.api.plugin.Plugin;

/** What {@code CREATE name ON relation ...} does. The options have been checked against its parameters. */
@ConsumerType
public interface DeclarationKind extends Plugin {
    /**
     * Wraps the relation's plan in a step that carries its columns. Columns that it adds become the relation's. The step
     * may be no more than a note for a rewrite to read and remove. It is called again whenever the catalog or a setting
     * has changed, and reads no rows.
     */
    Plan declare(Declaration declaration, PlanContext context);

    /** Whether those of its columns that a stream has tell its senders apart, each of which sends its own rows in order. */
    default boolean namesLeaves() {
        return false;
    }

    /** Whether running queries follow when one is replaced, or its files change. That suits one that only adds columns to each row. */
    default boolean isFollowed() {
        return false;
    }
}

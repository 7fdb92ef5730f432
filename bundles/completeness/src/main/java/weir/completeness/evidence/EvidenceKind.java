package weir.completeness.evidence;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.bind.Declaration;
import weir.api.bind.PlanContext;
import weir.api.plan.Parameters;
import weir.api.plugin.Plugin;
import weir.api.problem.ScriptException;
import weir.api.time.EventTime;

/**
 * One way to know that no row is missing. Publish it as a service of this type. {@code CREATE COMPLETENESS ON s WITH
 * (...)} picks the kind whose name is among the options; with FROM, it is {@code statements}.
 */
@ConsumerType
public interface EvidenceKind extends Plugin {
    /**
     * What its collectors need to know. Expressions among it are over the stream's rows.
     *
     * @throws ScriptException for options that make no sense
     */
    Parameters bind(Declaration declaration, PlanContext context);

    /** A collector that has seen nothing yet. */
    EvidenceCollector collector(Parameters bound, EvidenceContext evidenceContext);

    /**
     * How far past the stream's latest row its collectors can {@linkplain EvidenceOutput#vouch vouch}, or {@link EventTime#END} for no bound.
     * With a bound, {@code EMIT WHEN COMPLETE} is faster.
     */
    default long reachPastLatestRow(Parameters bound) {
        return EventTime.END;
    }

    /** How far before its own time a row can make its collectors vouch, or {@link EventTime#END} for no bound. */
    default long reachBeforeRow(Parameters bound) {
        return EventTime.END;
    }

    /**
     * Whether its collectors go by each leaf's own rows alone, hear no statements, and never {@linkplain EvidenceOutput#vouchForSending vouch
     * for sending}. A cluster then divides the leaves among several.
     */
    default boolean isByLeaf() {
        return false;
    }
}

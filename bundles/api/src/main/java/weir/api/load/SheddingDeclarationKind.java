package weir.api.load;

import java.util.List;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.bind.Arguments;
import weir.api.bind.PlanContext;
import weir.api.bind.QueryDeclarationKind;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;

/**
 * What {@code CREATE SHEDDING} does, on a stream or a query, and what a {@link Shedder} does that is called in FROM. It holds for a whole
 * script wherever it stands. It wraps a stream after all other declarations, and no query sees the columns that it adds.
 */
@ConsumerType
public interface SheddingDeclarationKind extends QueryDeclarationKind {
    /** The name that the plug-in must have. */
    String NAME = "shedding";

    /** A query that runs or is about to. */
    record Peer(Plan plan, PlanContext context) {}

    /** Wraps a stream as one query reads it. */
    Plan declareForQuery(Plan stream, Options options, String query, PlanContext context);

    /** Whether a finished plan still has what {@link #declareForQuery} made. */
    boolean isDeclaredForQueryIn(Plan plan);

    /**
     * Refuses a finished plan whose shedder would choose among late rows or corrections in another way than among the rows in time.
     *
     * @param recomputed whether the plan runs again over rows that it has had
     */
    void checkRevisions(Plan plan, boolean recomputed, Place place);

    /** A finished plan with what the shedders of its streams must have in common with those of other queries. */
    Plan fitToPeers(Plan plan, Supplier<List<Peer>> peers, PlanContext context);

    /** Those of a call in FROM. One is a relation. */
    List<Parameter> parametersOf(Shedder shedder);

    /** The plan of such a call, which carries the columns of that relation. */
    Plan call(Shedder shedder, Arguments arguments, PlanContext context);
}

package weir.api.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.problem.Place;

/** What a select reads. */
@ProviderType
public sealed interface From {
    /** A stream, a table, a view, or a name from WITH. */
    record Named(Name name) implements From {}

    /** A select in brackets. */
    record Subquery(Select select, Place place) implements From {}

    /** An operator that a bundle provides, such as {@code DROPPED(s)}. */
    record Applied(Invocation operator) implements From {}

    /** {@code input [PARTITION BY ... window]}. */
    record Windowed(From input, List<Term> partitionBy, Invocation window) implements From {}

    /** {@code input AS alias [(columns)]}. */
    record Aliased(From input, Name alias, List<Name> columns) implements From {
        public Aliased(From input, Name alias) {
            this(input, alias, List.of());
        }
    }

    /** {@code LATERAL (select)}, which may read the columns of what stands before it. */
    record Lateral(Select select, Place place) implements From {}

    /** {@code UNNEST(collections) [WITH ORDINALITY]}, which reads the columns of what stands before it. */
    record Unnest(List<Term> collections, boolean ordinality, Place place) implements From {}

    /** A join on a condition or USING columns. With neither, as after a comma, every pair matches. */
    record Joined(
            From left,
            JoinType type,
            Matching matching,
            From right,
            @Nullable Term on,
            List<Name> using,
            Place place) implements From {
        public Joined(From left, JoinType type, From right, @Nullable Term on, List<Name> using, Place place) {
            this(left, type, Matching.PAIRS, right, on, using, place);
        }
    }

    /** What a join makes of a left row's matches. */
    enum Matching {
        /** A row for each. */
        PAIRS,
        /** The left row alone, once, if it has any. */
        SEMI,
        /** The left row alone, if it has none. */
        ANTI,
        /** A row for the nearest in the condition's one inequality. */
        ASOF
    }
}

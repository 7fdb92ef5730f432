package weir.api.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.problem.Place;

/** An unbound query. */
@ProviderType
public sealed interface Select {
    Place place();

    /**
     * {@code SELECT ... FROM ... WHERE ... GROUP BY ... HAVING ...}.
     *
     * @param from null for a select of constants
     * @param includeEmpty the place of INCLUDE EMPTY, if it is there
     */
    record Block(
            Yield yields,
            boolean distinct,
            List<Item> items,
            @Nullable From from,
            @Nullable Term where,
            List<Term> groupBy,
            @Nullable Place includeEmpty,
            @Nullable Term having,
            @Nullable Term qualify,
            Place place)
            implements Select {
        /** One without QUALIFY. */
        public Block(
                Yield yields,
                boolean distinct,
                List<Item> items,
                @Nullable From from,
                @Nullable Term where,
                List<Term> groupBy,
                @Nullable Place includeEmpty,
                @Nullable Term having,
                Place place) {
            this(yields, distinct, items, from, where, groupBy, includeEmpty, having, null, place);
        }
    }

    /** {@code VALUES (...), (...)}. */
    record Values(List<List<Term>> rows, Place place) implements Select {}

    /** UNION, INTERSECT or EXCEPT. */
    record Combined(Select left, SetOperator operator, boolean all, Select right, Place place) implements Select {}

    /** A select with ORDER BY, LIMIT or OFFSET. */
    record Ordered(
            Select input,
            List<Term.Ordering> orderBy,
            @Nullable Long limit,
            long offset,
            Place place) implements Select {}

    /** A select that ends in an EMIT clause. */
    record Emitted(Select input, Emit emit, Place place) implements Select {}

    /** {@code WITH name AS (definition) body}. Several names nest, the first outermost. */
    record With(Name name, Select definition, Select body, Place place) implements Select {}

    /**
     * One entry of a select list.
     *
     * @param text the term as it was typed, which names the result column where no alias does
     */
    record Item(Term term, @Nullable Name alias, String text) {
        /** The name of its column: the alias, the name of a column or of a field, or else its text. */
        public String title() {
            if (alias != null) {
                return alias.text();
            }
            if (term instanceof Term.Call call
                    && call.function().is("field")
                    && call.arguments().size() == 2
                    && call.arguments().get(1) instanceof Term.Literal field) {
                return String.valueOf(field.value());
            }
            return term instanceof Term.Reference column ? column.name().text() : text;
        }
    }

    /** How a window's relation becomes a stream. */
    enum Yield {
        DEFAULT,
        ISTREAM,
        DSTREAM,
        RSTREAM
    }

    /** How two selects are combined. */
    enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** When a window's rows appear. */
    enum Emit {
        FINAL,
        WHEN_COMPLETE,
        CHANGES
    }
}

package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.problem.Place;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Builds GROUP BY, and spells ROLLUP and CUBE out as grouping sets. */
record GroupingTreeBuilder(ScriptSourceText source, TermTreeBuilder terms) {
    List<Term> groupBy(CqlParser.@Nullable GroupingsContext groupings) {
        if (groupings == null) {
            return List.of();
        }
        var entries = new ArrayList<Term>();
        for (var grouping : groupings.grouping()) {
            entries.addAll(
                    grouping.expression() != null
                            ? keys(grouping.expression())
                            : List.of(new Term.GroupingSets(sets(grouping), source.place(grouping))));
        }
        return List.copyOf(entries);
    }

    private List<List<Term>> sets(CqlParser.GroupingContext grouping) {
        if (grouping.groupings() != null) {
            return grouping.groupings().grouping().stream()
                    .flatMap(inner -> sets(inner).stream())
                    .toList();
        }
        if (grouping.expressions() == null) {
            return List.of(grouping.expression() == null ? List.of() : keys(grouping.expression()));
        }
        List<List<Term>> parts =
                grouping.expressions().expression().stream().map(this::keys).toList();
        Place place = source.place(grouping);
        return (grouping.ROLLUP() != null
                        ? Term.GroupingSets.rollup(parts, place)
                        : Term.GroupingSets.cube(parts, place))
                .sets();
    }

    private List<Term> keys(CqlParser.ExpressionContext expression) {
        Term term = terms.argument(expression);
        return term instanceof Term.Tuple tuple ? tuple.terms() : List.of(term);
    }
}

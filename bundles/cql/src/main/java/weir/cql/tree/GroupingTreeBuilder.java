package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Builds GROUP BY, and spells ROLLUP and CUBE out as grouping sets. */
record GroupingTreeBuilder(ScriptSourceText source, TermTreeBuilder terms) {
    /** As in PostgreSQL. */
    private static final int LARGEST_CUBE = 12;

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
        if (grouping.CUBE() != null && parts.size() > LARGEST_CUBE) {
            throw source.error(
                    grouping.start,
                    "a CUBE takes at most " + LARGEST_CUBE + " keys; list the sets that you need with GROUPING SETS");
        }
        var sets = new ArrayList<List<Term>>();
        if (grouping.ROLLUP() != null) {
            for (int size = parts.size(); size >= 0; size--) {
                sets.add(parts.subList(0, size).stream().flatMap(List::stream).toList());
            }
            return sets;
        }
        for (int left = 0; left < 1 << parts.size(); left++) {
            var set = new ArrayList<Term>();
            for (int part = 0; part < parts.size(); part++) {
                if ((left >> (parts.size() - 1 - part) & 1) == 0) {
                    set.addAll(parts.get(part));
                }
            }
            sets.add(List.copyOf(set));
        }
        return sets;
    }

    private List<Term> keys(CqlParser.ExpressionContext expression) {
        Term term = terms.argument(expression);
        return term instanceof Term.Tuple tuple ? tuple.terms() : List.of(term);
    }
}

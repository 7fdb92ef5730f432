package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import weir.api.problem.Place;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** Spells {@code ARRAY_AGG(x ORDER BY k)} and its STRING_AGG as an array of each value with its keys, which is sorted afterwards. */
record OrderedAggregateBuilder(ScriptSourceText source, TermTreeBuilder terms) {

    /** @param call without its ORDER BY */
    Term ordered(Term.Call call, CqlParser.CallContext written) {
        Place place = call.place();
        List<Term> given = call.arguments();
        boolean joins = call.function().is("string_agg") || call.function().is("listagg");
        if (!(joins || call.function().is("array_agg")) || given.size() > (joins ? 2 : 1)) {
            throw source.error(
                    written.orderBy().start,
                    "only ARRAY_AGG(x) and STRING_AGG(s, separator) take ORDER BY; others see their rows in order of event time, and MIN_BY and MAX_BY pick by a key");
        }
        String value = written.expressions().expression(0).getText();
        for (CqlParser.OrderingContext key : written.orderBy().ordering()) {
            if (call.distinct() && !key.expression().getText().equalsIgnoreCase(value)) {
                throw source.error(key.start, "with DISTINCT, an aggregate can be ordered only by its own value");
            }
        }
        var fields = new ArrayList<>(List.of(given.get(0)));
        var directions = new StringJoiner(",");
        for (Term.Ordering key : terms.orderings(written.orderBy())) {
            fields.add(key.term());
            directions.add((key.descending() ? "desc" : "asc") + (key.nullsFirst() ? " nulls first" : ""));
        }
        Term filter = call.filter();
        if (joins) {
            Term known = Term.Call.of("not", place, Term.Call.of("is_null", place, given.get(0)));
            filter = filter == null ? known : Term.Call.of("and", place, filter, known);
        }
        Term rows = new Term.Call(
                new Name("array_agg", place),
                List.of(Term.Call.of("row", place, fields.toArray(Term[]::new))),
                call.distinct(),
                filter,
                call.over());
        Term values = Term.Call.of("ordered_values", place, rows, new Term.Literal(directions.toString(), place));
        return joins
                ? Term.Call.of(
                        "array_to_string",
                        place,
                        values,
                        given.size() > 1 ? given.get(1) : new Term.Literal(",", place))
                : values;
    }
}

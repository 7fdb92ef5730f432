package weir.cql.tree;

import java.util.function.BiFunction;
import java.util.stream.IntStream;
import weir.api.problem.Place;
import weir.api.syntax.Term;

/** Spells a comparison such as {@code (a, b) < (c, d)} with comparisons of the parts, of which the first that differ decide. */
final class ListComparison {
    private ListComparison() {}

    /** The two lists are equally long. */
    static Term of(Term.Tuple left, String operator, Term.Tuple right, Place place) {
        int last = left.terms().size() - 1;
        BiFunction<String, Integer, Term> compare = (symbol, part) -> Term.Call.of(
                symbol, place, left.terms().get(part), right.terms().get(part));
        if (operator.equals("=") || operator.equals("<>")) {
            return Term.Call.of(
                    operator.equals("=") ? "and" : "or",
                    place,
                    IntStream.rangeClosed(0, last)
                            .mapToObj(part -> compare.apply(operator, part))
                            .toArray(Term[]::new));
        }
        Term rest = compare.apply(operator, last);
        for (int part = last - 1; part >= 0; part--) {
            rest = Term.Call.of(
                    "or",
                    place,
                    compare.apply(operator.substring(0, 1), part),
                    Term.Call.of("and", place, compare.apply("=", part), rest));
        }
        return rest;
    }
}

package weir.quality.compiled;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.keys.RowOrder;

/** The steps that match triple patterns. Each puts what it finds into fresh variables. */
final class Patterns {
    private static final int[] NONE = {};

    private Patterns() {}

    /** The row's value of an input, where it has one. */
    static Program.Step ofInput(int input, int variable) {
        return (matches, run) -> {
            Column column = run.inputs.column(input);
            Matches known =
                    column.nulls() == null ? matches : matches.where(match -> !column.isNull(matches.rows()[match]));
            return known.with(variable, new Term(Values.of(column), known.rows()));
        };
    }

    static Program.Step withoutInput(int input) {
        return (matches, run) -> {
            Column column = run.inputs.column(input);
            return matches.where(match -> column.isNull(matches.rows()[match]));
        };
    }

    /** What earlier rules have concluded of the row. */
    static Program.Step ofConclusions(Node predicate, int variable) {
        return (matches, run) -> {
            List<Program.Facts> all = run.concluded.getOrDefault(predicate, List.of());
            Program.Facts facts = all.size() == 1 ? all.get(0) : merged(all);
            var pairs = new Program.Pairs();
            int first = 0;
            for (int match = 0; match < matches.size(); match++) {
                int row = matches.rows()[match];
                while (first < facts.rows().length && facts.rows()[first] < row) {
                    first++;
                }
                for (int fact = first; fact < facts.rows().length && facts.rows()[fact] == row; fact++) {
                    pairs.add(match, fact);
                }
            }
            return matches.take(pairs.matches, pairs.size)
                    .with(variable, facts.values().take(pairs.others()));
        };
    }

    private static Program.Facts merged(List<Program.Facts> all) {
        var rows = new long[all.stream().mapToInt(facts -> facts.rows().length).sum()];
        var values = new Values.Builder(rows.length);
        int next = 0;
        for (Program.Facts facts : all) {
            for (int fact = 0; fact < facts.rows().length; fact++) {
                rows[next] = facts.rows()[fact];
                values.set(next++, facts.values().node(fact));
            }
        }
        int[] order = RowOrder.byTime(rows);
        return new Program.Facts(
                IntStream.of(order).map(fact -> (int) rows[fact]).toArray(), new Term(values.build(), order));
    }

    /**
     * Some of the ontology's triples.
     *
     * @param known a variable that one end must equal, or -1
     * @param byObject whether that end is the object
     */
    static Program.Step ofBackground(List<Triple> triples, int known, boolean byObject, int subject, int object) {
        Values subjects = Values.of(triples.stream().map(Triple::getSubject).toList());
        Values objects = Values.of(triples.stream().map(Triple::getObject).toList());
        Map<Object, int[]> byKey = IntStream.range(0, triples.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        triple -> known < 0 ? "" : (byObject ? objects : subjects).key(triple),
                        Collectors.collectingAndThen(
                                Collectors.toList(),
                                found -> found.stream()
                                        .mapToInt(Integer::intValue)
                                        .toArray())));
        return (matches, run) -> {
            Term key = known < 0 ? null : matches.term(known);
            var pairs = new Program.Pairs();
            for (int match = 0; match < matches.size(); match++) {
                for (int triple :
                        byKey.getOrDefault(key == null ? "" : key.values().key(key.index(match)), NONE)) {
                    pairs.add(match, triple);
                }
            }
            int[] found = pairs.others();
            return matches.take(pairs.matches, pairs.size)
                    .with(subject, new Term(subjects, found))
                    .with(object, new Term(objects, found));
        };
    }

    /** Keeps the matches in which two plain terms are the same. */
    static Program.Step same(int variable, Function<Matches, Term> other) {
        return (matches, run) -> {
            Term left = matches.term(variable);
            Term right = other.apply(matches);
            Object constant = right.indexes() == null ? right.values().key(0) : null;
            StringColumn texts = left.values().texts();
            if (texts != null && constant instanceof String text) {
                return Sieves.equalTo(matches, left, texts, text);
            }
            return matches.where(match -> left.values()
                    .key(left.index(match))
                    .equals(constant == null ? right.values().key(right.index(match)) : constant));
        };
    }

    /** Keeps the matches in which a variable has a constant's value, as Jena tests it. */
    static Program.Step sameValue(int variable, Node constant) {
        return (matches, run) ->
                matches.where(match -> matches.term(variable).node(match).sameValueAs(constant));
    }
}

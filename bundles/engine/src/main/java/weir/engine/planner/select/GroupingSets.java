package weir.engine.planner.select;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Union;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.UniqueFieldNames;

/**
 * The sets of keys by which a select groups, and its calls of GROUPING. Each set has an aggregate of its own, and a union puts them together. A column
 * with the set's number lets a label tell which of them made its row.
 */
final class GroupingSets {
    private static final int MOST_SETS = 256;

    private final UniqueFieldNames fields;
    private final List<GroupingCall> calls = new ArrayList<>();

    /** The keys of each set, by their columns' names. A plain GROUP BY has one. */
    private List<Set<String>> sets = List.of(Set.of());

    private Place place = Place.NOWHERE;

    private record GroupingCall(Field result, List<Expression> keys, Term.Call syntax) {}

    GroupingSets(UniqueFieldNames fields) {
        this.fields = fields;
    }

    /** Takes one entry of GROUP BY, each of whose sets is combined with each so far. */
    void add(List<List<String>> alternatives, Place where) {
        if ((long) sets.size() * alternatives.size() > MOST_SETS) {
            throw new ScriptException(
                    where,
                    "this makes more than " + MOST_SETS
                            + " grouping sets; list those that you need with GROUPING SETS");
        }
        var combined = new ArrayList<Set<String>>();
        for (Set<String> set : sets) {
            for (List<String> more : alternatives) {
                var both = new HashSet<>(set);
                both.addAll(more);
                combined.add(both);
            }
        }
        sets = combined;
        place = alternatives.size() > 1 ? where : place;
    }

    /** The column that will hold the result of a call of GROUPING. */
    Expression addCall(Term.Call call, TermBinder rows) {
        TermBinder.refuseAggregateClauses(call);
        if (call.arguments().isEmpty() || call.arguments().size() >= Integer.SIZE) {
            throw new ScriptException(call.place(), "GROUPING takes from 1 to 31 keys of the GROUP BY");
        }
        var result = new Field(fields.fresh("grouping"), Type.BIGINT);
        calls.add(new GroupingCall(result, rows.bind(call.arguments()), call));
        return Expression.Reference.to(result);
    }

    boolean hasCalls() {
        return !calls.isEmpty();
    }

    /**
     * The groups of all the sets.
     *
     * @param aggregate makes the groups of some keys
     */
    Plan plan(
            List<Assignment> keys,
            Schema bounds,
            RowGrouping extent,
            KeyFinder nameOfKey,
            Function<List<Assignment>, Plan> aggregate) {
        if (sets.size() == 1 && calls.isEmpty()) {
            return aggregate.apply(keys);
        }
        for (Assignment key : keys) {
            if (bounds.has(key.name()) && !sets.stream().allMatch(set -> set.contains(key.name()))) {
                throw new ScriptException(
                        place,
                        "each group lies in one window, so no grouping set can leave out " + key.name()
                                + "; take it out of the sets, or add up the windows' results in an outer select");
            }
        }
        String number = fields.fresh("grouping_set");
        var inputs = new ArrayList<Plan>();
        for (Set<String> set : sets) {
            Plan groups = aggregate.apply(
                    keys.stream().filter(key -> set.contains(key.name())).toList());
            var columns = new ArrayList<Assignment>();
            columns.add(new Assignment(number, TermBinder.literal((long) inputs.size())));
            calls.forEach(call ->
                    columns.add(new Assignment(call.result.name(), TermBinder.literal(leftOut(call, set, nameOfKey)))));
            keys.forEach(key -> columns.add(
                    set.contains(key.name())
                            ? Assignment.keep(key.field())
                            : new Assignment(
                                    key.name(),
                                    new Expression.Literal(null, key.field().type()))));
            Stream<Field> others = groups.schema().fields().stream().filter(field -> !set.contains(field.name()));
            others.map(Assignment::keep).forEach(columns::add);
            inputs.add(new Project(groups, columns).plan());
        }
        return inputs.size() == 1
                ? inputs.get(0)
                : new Union(inputs, inputs.get(0).schema(), extent == RowGrouping.REVISED).plan();
    }

    /** A bit for each key that a set lacks, the last key's lowest. */
    private static long leftOut(GroupingCall call, Set<String> set, KeyFinder nameOfKey) {
        long bits = 0;
        for (int index = 0; index < call.keys.size(); index++) {
            String name = nameOfKey.find(
                    call.keys.get(index), call.syntax.arguments().get(index).place());
            bits = bits << 1 | (set.contains(name) ? 0 : 1);
        }
        return bits;
    }

    /** Finds the column of a key, or throws at a place. */
    interface KeyFinder {
        String find(Expression key, Place place);
    }
}

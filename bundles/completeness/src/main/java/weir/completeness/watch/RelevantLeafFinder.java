package weir.completeness.watch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.completeness.evaluation.NullOnErrorEvaluator;
import weir.completeness.roster.Roster;
import weir.completeness.roster.RosterLeafKeyIndex;
import weir.support.keys.KeyIndex;

/**
 * Finds the leaves that a query's conditions can reach. Each leaf is known by its values at every level, so a condition that fixes
 * a line finds the line's vehicles by a look-up, and the other leaves are never looked at.
 */
final class RelevantLeafFinder {
    private final Roster roster;
    private final OperatorContext context;
    private final Map<List<String>, RosterLeafKeyIndex> indexes = new HashMap<>();

    RelevantLeafFinder(Roster roster, OperatorContext context) {
        this.roster = roster;
        this.context = context;
    }

    /** The highest nodes whose leaves are those that meet a condition. */
    int[] nodesFor(Expression condition) {
        Map<String, Expression.Literal> fixed = fixedBy(condition);
        RosterLeafKeyIndex index = indexes.computeIfAbsent(
                List.copyOf(fixed.keySet()),
                names -> new RosterLeafKeyIndex(
                        names.stream().map(roster::column).toList(), roster.size()));
        int key = index.find(
                        fixed.values().stream()
                                .map(value -> Column.repeat(value.type(), value.value(), 1))
                                .toList(),
                        1)[0];
        if (key == KeyIndex.ABSENT) {
            return new int[0];
        }
        int[] candidates = index.leaves().copy(key);
        if (fixed.size() == condition.conjuncts().size()
                && fixed.values().stream().allMatch(RelevantLeafFinder::equalsItsKeyAlone)) {
            return roster.tree().highest(candidates);
        }
        int[] meeting = meeting(condition, roster.leaves(candidates));
        return roster.tree()
                .highest(IntStream.of(meeting).map(row -> candidates[row]).toArray());
    }

    /** Whether a stranger, given by its roster columns, meets a condition. */
    boolean reaches(Expression condition, Batch stranger) {
        for (Map.Entry<String, Expression.Literal> fixed : fixedBy(condition).entrySet()) {
            Column own = stranger.column(roster.columns().indexOf(fixed.getKey()));
            if (own.type() == Type.STRING
                    && !Objects.equals(own.value(0), fixed.getValue().value())) {
                return false;
            }
        }
        return meeting(condition, stranger).length > 0;
    }

    private int[] meeting(Expression condition, Batch leaves) {
        List<Column> met = Evaluator.evaluateAll(
                NullOnErrorEvaluator.compile(condition.conjuncts(), roster.columns(), context), leaves);
        return IntStream.range(0, leaves.size())
                .filter(row -> met.stream().allMatch(test -> ((BooleanColumn) test).isTrue(row)))
                .toArray();
    }

    /** As a key, NULL and NaN equal themselves. */
    private static boolean equalsItsKeyAlone(Expression.Literal constant) {
        return constant.value() != null && constant.type() != Type.DOUBLE;
    }

    /** The columns that must equal a constant. */
    private static Map<String, Expression.Literal> fixedBy(Expression condition) {
        var fixed = new TreeMap<String, Expression.Literal>();
        for (Expression conjunct : condition.conjuncts()) {
            for (int side = 0;
                    side < 2
                            && conjunct instanceof Expression.Call call
                            && call.function().equals("=");
                    side++) {
                if (call.arguments().get(side) instanceof Expression.Reference column
                        && call.arguments().get(1 - side) instanceof Expression.Literal value
                        && value.type() == column.type()) {
                    fixed.put(column.name(), value);
                }
            }
        }
        return fixed;
    }
}

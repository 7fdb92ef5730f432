package weir.completeness.judge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.held.Row;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.completeness.ledger.Book;
import weir.completeness.scope.Choice;

/** The leaves that a {@link Choice} picks, grouped by the values of its pins. It takes in strangers as they turn up. */
public final class Selection {
    private final Book book;
    private final List<Evaluator> pins;
    private final List<Evaluator> conditions;
    private final @Nullable List<Evaluator> shared;
    private final List<Evaluator> laterConditions;
    private final Map<Row, Set<Row>> partitionsByPins = new LinkedHashMap<>();
    private final Map<Row, List<Integer>> leavesByPartition = new HashMap<>();
    private final List<Row> pinsOfLeaves = new ArrayList<>();

    Selection(Choice choice, Book book, OperatorContext context) {
        this.book = book;
        Schema columns = book.roster().columns();
        pins = Lenient.compile(
                choice.pins().stream().map(Assignment::expression).toList(), columns, context);
        conditions = Lenient.compile(choice.conditions(), columns, context);
        List<Expression> keys = choice.shared();
        shared = keys == null ? null : Lenient.compile(keys, columns, context);
        laterConditions = Lenient.compile(choice.laterConditions(), columns, context);
    }

    /** The values of the pins for which there are leaves. */
    public Set<Row> groups() {
        update();
        return partitionsByPins.keySet();
    }

    public List<Integer> leavesOf(Row pinned) {
        update();
        if (shared == null) {
            return leavesByPartition.getOrDefault(pinned, List.of());
        }
        Set<Row> partitions = partitionsByPins.getOrDefault(pinned, Set.of());
        return partitions.stream()
                .flatMap(partition -> leavesByPartition.getOrDefault(partition, List.of()).stream())
                .toList();
    }

    /** The one group that a leaf can belong to, unless rows compete. */
    Optional<Row> groupOf(int leaf) {
        update();
        return shared == null ? Optional.of(pinsOfLeaves.get(leaf)) : Optional.empty();
    }

    private void update() {
        while (pinsOfLeaves.size() < book.leafCount()) {
            Batch leaves = book.leavesFrom(pinsOfLeaves.size());
            List<Column> pinned = Evaluator.evaluateAll(pins, leaves);
            List<Column> keys = shared == null ? pinned : Evaluator.evaluateAll(shared, leaves);
            List<Column> met = Evaluator.evaluateAll(conditions, leaves);
            List<Column> metLater = Evaluator.evaluateAll(laterConditions, leaves);
            for (int row = 0; row < leaves.size(); row++) {
                Row group = Row.of(pinned, row);
                Row partition = shared == null ? group : Row.of(keys, row);
                boolean chosen = allTrue(met, row);
                if (chosen) {
                    partitionsByPins
                            .computeIfAbsent(group, unused -> new LinkedHashSet<>(2))
                            .add(partition);
                }
                if (shared == null ? chosen : allTrue(metLater, row)) {
                    leavesByPartition
                            .computeIfAbsent(partition, unused -> new ArrayList<>(1))
                            .add(pinsOfLeaves.size());
                }
                pinsOfLeaves.add(group);
            }
        }
    }

    private static boolean allTrue(List<Column> conditions, int row) {
        return conditions.stream().allMatch(condition -> ((BooleanColumn) condition).isTrue(row));
    }
}

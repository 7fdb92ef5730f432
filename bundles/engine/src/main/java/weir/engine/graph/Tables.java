package weir.engine.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.held.Pile;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.expression.RunContext;
import weir.engine.plugins.Failures;
import weir.engine.share.Shared;

/** The tables of a graph in which one is refreshed. It keeps their rows, to work out again all that is made of tables alone. */
public final class Tables {
    /** Of the changes that pile up for a graph that stands still, those after so many replace each other. */
    private static final int MOST_WAITING = 100;

    private final Graph graph;
    private final List<Spring> tables;

    private final Deque<Change> waiting = new ArrayDeque<>();

    /** @param due whether each stream has given what it had when the rows were read */
    private record Change(Spring table, Batch rows, List<BooleanSupplier> due) {}

    /** It must be made before any table is read. */
    public Tables(Graph graph) {
        this.graph = graph;
        tables =
                graph.springs().stream().filter(spring -> spring.scan().table()).toList();
        tables.forEach(Spring::keepRows);
    }

    /** Has a table's new rows wait their turn behind the backlog, so that a query which is behind changes over at the same row as any other. Any thread may call it. */
    public synchronized void offer(Spring table, Batch fresh) {
        if (waiting.size() >= MOST_WAITING && waiting.getLast().table.equals(table)) {
            waiting.removeLast();
        }
        waiting.add(new Change(
                table, fresh, graph.springs().stream().map(Spring::catchingUp).toList()));
    }

    /** Makes the changes whose turn has come. */
    public void refresh() {
        for (Change change = takeDue(); change != null; change = takeDue()) {
            refresh(change.table, change.rows);
        }
    }

    private synchronized @Nullable Change takeDue() {
        boolean due = !waiting.isEmpty()
                && !graph.isSuspended()
                && tables.stream().noneMatch(spring -> spring.isActive() && spring.watermark() != EventTime.END)
                && waiting.element().due.stream().allMatch(BooleanSupplier::getAsBoolean);
        return due ? waiting.remove() : null;
    }

    /** Gives a table's new rows to all the steps that read it, or to none. */
    private void refresh(Spring table, Batch fresh) {
        if (table.isActive() && !Shared.haveSameRows(table.keptRows(), fresh)) {
            try {
                prepare(table, fresh).forEach(Runnable::run);
                table.replaceKeptRows(fresh);
                table.environment()
                        .warnings()
                        .tell(table.scan().name() + " has new rows, " + fresh.size() + " in all, for "
                                + table.queryNames());
            } catch (RuntimeException | LinkageError refusal) {
                Shared.warnOfOldRows(
                        table.scan(),
                        Failures.explain(refusal, "using it"),
                        table.environment().warnings());
            }
        }
    }

    private List<Runnable> prepare(Spring table, Batch fresh) {
        Map<String, Span> underWay = graph.springs().stream()
                .collect(Collectors.toMap(spring -> spring.scan().name(), Spring::underWay, (one, other) -> one));
        var reckoned = new HashMap<Node, Batch>(Map.of(table, fresh));
        var changes = new ArrayList<Runnable>();
        for (Step step : table.downstream()) {
            for (int input = 0;
                    input < step.inputs().size() && step.isActive() && step.watermark() != EventTime.END;
                    input++) {
                Node source = step.inputs().get(input);
                if (isTable(source) && source.plan().steps().contains(table.plan())) {
                    changes.add(step.refresh(input, new Refresh(rowsOf(source, reckoned), underWay))
                            .orElse(() -> warnOfStale(step, table)));
                }
            }
        }
        return changes;
    }

    private static boolean isTable(Node node) {
        return node instanceof Step step
                ? step.inputs().stream().allMatch(Tables::isTable)
                : Scan.of(node.plan()).table();
    }

    private Batch rowsOf(Node node, Map<Node, Batch> reckoned) {
        Batch known = reckoned.get(node);
        if (known == null) {
            known = node instanceof Step step ? reckon(step, reckoned) : ((Spring) node).keptRows();
            reckoned.put(node, known);
        }
        return known;
    }

    private Batch reckon(Step step, Map<Node, Batch> reckoned) {
        var result = new Pile(step.plan().schema().types());
        Output out = collecting(result);
        Operator operator =
                Step.kindOf(step.plan(), step.environment()).create(step.plan(), new RunContext(step.environment()));
        for (int input = 0; input < step.inputs().size(); input++) {
            Batch given = rowsOf(step.inputs().get(input), reckoned);
            if (!given.isEmpty()) {
                operator.accept(input, given, out);
            }
        }
        operator.advance(EventTime.END, out);
        return result.rows();
    }

    private static void warnOfStale(Step step, Spring table) {
        table.environment()
                .warnings()
                .warn(
                        "steps that keep old rows",
                        step.queryNames() + " keeps the old rows of "
                                + table.scan().name() + ", since " + step.title()
                                + " cannot change them as it runs; join the table before the window, or create the query again");
    }

    private static Output collecting(Pile pile) {
        return new Output() {
            @Override
            public void emit(Batch more) {
                if (!more.isEmpty()) {
                    pile.add(more);
                }
            }

            @Override
            public void lose(Losses losses) {}
        };
    }
}

package weir.engine.runtime.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.problem.Warnings;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeOperatorContext;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.history.TableVersions;
import weir.engine.runtime.subscription.SharedSources;
import weir.support.rows.RowBuffer;

/** The tables of a graph in which one is refreshed. It keeps their rows, to work out again all that is made of tables alone. */
public final class TableRefreshCoordinator {
    /** Of the changes that pile up for a graph that stands still, those after so many replace each other. */
    private static final int MOST_WAITING = 100;

    private final TaskThreadQueries graph;
    private final List<SourceNode> tables;

    private final Deque<PendingRefresh> waiting = new ArrayDeque<>();
    private final @Nullable KeptHistories histories;
    private final Map<SourceNode, TableVersions> versions = new LinkedHashMap<>();

    /** False for a graph that was restored in the middle of a replay, whose tables may have earlier rows. */
    private final boolean hasCurrentRows;

    private @Nullable TableVersionReplay replay;

    /** @param due whether each stream has given what it had when the rows were read */
    private record PendingRefresh(SourceNode table, Batch rows, List<BooleanSupplier> due) {}

    /** It must be made before any table is read. */
    public TableRefreshCoordinator(TaskThreadQueries graph) {
        this.graph = graph;
        tables = graph.sourceNodes().stream()
                .filter(sourceNode -> sourceNode.scan().table())
                .toList();
        tables.forEach(SourceNode::keepRows);
        hasCurrentRows = !areTablesRead()
                || graph.sourceNodes().stream()
                        .allMatch(source -> source.replay().isEmpty());
        histories = tables.get(0).environment().looksOn()
                ? null
                : tables.get(0).environment().resources().histories();
        for (SourceNode table : tables) {
            if (histories != null && table.scan().isRefreshed()) {
                versions.put(
                        table,
                        histories.versionsOf(
                                table.scan(),
                                TimeZoneOverride.of(table.scan(), table.environment())
                                        .zone()));
            }
        }
    }

    /** Has a table's new rows wait their turn behind the backlog, so that a query which is behind changes over at the same row as any other. Any thread may call it. */
    public synchronized void offer(SourceNode table, Batch fresh) {
        keepVersion(table, fresh);
        if (waiting.size() >= MOST_WAITING && waiting.getLast().table.equals(table)) {
            waiting.removeLast();
        }
        waiting.add(new PendingRefresh(
                table,
                fresh,
                graph.sourceNodes().stream().map(SourceNode::catchingUp).toList()));
    }

    /** Makes the changes whose turn has come. */
    public void refresh() {
        if (replay != null) {
            replay.proceed();
        } else if (areTablesRead() && !graph.isSuspended()) {
            versions.keySet().stream()
                    .filter(table -> hasCurrentRows)
                    .forEach(table -> keepVersion(table, table.keptRows()));
            replay = new TableVersionReplay(graph.sourceNodes(), versions, (table, rows) -> {
                var unused = refresh(table, rows);
            });
        }
        for (PendingRefresh change = takeDue(); change != null; change = takeDue()) {
            SourceNode table = change.table;
            if (refresh(table, change.rows)) {
                tellOfNewRows(table, change.rows);
            }
        }
    }

    /** A live table may change all the time, so its news fold. */
    private static void tellOfNewRows(SourceNode table, Batch rows) {
        String news = table.scan().name() + " has new rows, " + rows.size() + " in all, for " + table.queryNames();
        Warnings warnings = table.environment().warnings();
        if (table.scan().isLiveTable()) {
            warnings.warn("changes of " + table.scan().name(), news);
        } else {
            warnings.tell(news);
        }
    }

    private void keepVersion(SourceNode table, Batch rows) {
        TableVersions kept = versions.get(table);
        if (histories != null && kept != null) {
            histories.addVersion(kept, rows);
        }
    }

    private boolean areTablesRead() {
        return tables.stream()
                .noneMatch(sourceNode -> sourceNode.isActive() && sourceNode.watermark() != EventTime.END);
    }

    private synchronized @Nullable PendingRefresh takeDue() {
        boolean due = !waiting.isEmpty()
                && !graph.isSuspended()
                && areTablesRead()
                && waiting.element().due.stream().allMatch(BooleanSupplier::getAsBoolean);
        return due ? waiting.remove() : null;
    }

    /** Gives a table's new rows to all the steps that read it, or to none, and tells which. */
    private boolean refresh(SourceNode table, Batch fresh) {
        if (table.isActive() && !TableVersions.haveSameRows(table.keptRows(), fresh)) {
            try {
                prepare(table, fresh, underWay()).forEach(Runnable::run);
                table.replaceKeptRows(fresh);
                return true;
            } catch (RuntimeException | LinkageError refusal) {
                SharedSources.warnOfOldRows(
                        table.scan(),
                        FailureMessages.explain(refusal, "using it"),
                        table.environment().warnings());
            }
        }
        return false;
    }

    private Map<String, Span> underWay() {
        return graph.sourceNodes().stream()
                .collect(Collectors.toMap(
                        sourceNode -> sourceNode.scan().name(), SourceNode::underWay, (one, other) -> one));
    }

    /** What gives each step that reads a table its new rows. */
    static List<Runnable> prepare(SourceNode table, Batch fresh, Map<String, Span> underWay) {
        var reckoned = new HashMap<GraphNode, Batch>(Map.of(table, fresh));
        var changes = new ArrayList<Runnable>();
        for (OperatorNode step : table.downstream()) {
            for (int input = 0;
                    input < step.inputs().size() && step.isActive() && step.watermark() != EventTime.END;
                    input++) {
                GraphNode source = step.inputs().get(input);
                if (isTable(source) && source.plan().steps().contains(table.plan())) {
                    changes.add(step.refresh(input, new Refresh(rowsOf(source, reckoned), underWay))
                            .orElse(() -> warnOfStale(step, table)));
                }
            }
        }
        return changes;
    }

    private static boolean isTable(GraphNode node) {
        return node instanceof OperatorNode step
                ? step.inputs().stream().allMatch(TableRefreshCoordinator::isTable)
                : Scan.of(node.plan()).table();
    }

    private static Batch rowsOf(GraphNode node, Map<GraphNode, Batch> reckoned) {
        Batch known = reckoned.get(node);
        if (known == null) {
            known = node instanceof OperatorNode step ? reckon(step, reckoned) : ((SourceNode) node).keptRows();
            reckoned.put(node, known);
        }
        return known;
    }

    private static Batch reckon(OperatorNode step, Map<GraphNode, Batch> reckoned) {
        var result = new RowBuffer(step.plan().schema().types());
        Output out = collecting(result);
        Operator operator = step.environment()
                .plugins()
                .forStep(step.plan())
                .required(ExtensionPoint.OPERATOR, step.plan().kind())
                .create(step.plan(), new RuntimeOperatorContext(step.environment()));
        for (int input = 0; input < step.inputs().size(); input++) {
            Batch given = rowsOf(step.inputs().get(input), reckoned);
            if (!given.isEmpty()) {
                operator.accept(input, given, out);
            }
        }
        operator.advance(EventTime.END, out);
        return result.rows();
    }

    private static void warnOfStale(OperatorNode step, SourceNode table) {
        table.environment()
                .warnings()
                .warn(
                        "steps that keep old rows",
                        step.queryNames() + " keeps the old rows of "
                                + table.scan().name() + ", since " + step.title()
                                + " cannot change them as it runs; join the table before the window, or create the query again");
    }

    private static Output collecting(RowBuffer rowBuffer) {
        return new Output() {
            @Override
            public void emit(Batch more) {
                if (!more.isEmpty()) {
                    rowBuffer.add(more);
                }
            }

            @Override
            public void lose(Losses losses) {}
        };
    }
}

package weir.completeness.ledger;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceCollector.RowReader;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.kinds.DeclaredEvidence;
import weir.completeness.roster.Roster;
import weir.completeness.roster.RosterHierarchy;

/** One declaration's collector, with the rows and statements that it is to be given. */
final class EvidenceCollectorFeed implements EvidenceContext {
    final EvidenceCollector collector;

    private final DeclaredEvidence evidence;
    private final EvidenceLedgerInputs ledgerInputs;
    private final Roster roster;
    private final VoidIntervals voids;
    private final LeavesWithNewEvidence changedLeaves;
    private final OperatorContext context;
    private final @Nullable Evaluator valid;

    /** On a live stream, all that is computed of a row for this evidence. */
    private final List<Evaluator> computed;

    EvidenceCollectorFeed(
            DeclaredEvidence evidence,
            EvidenceKind kind,
            EvidenceLedgerInputs ledgerInputs,
            Roster roster,
            VoidIntervals voids,
            LeavesWithNewEvidence changedLeaves,
            OperatorContext context) {
        this.changedLeaves = changedLeaves;
        this.evidence = evidence;
        this.ledgerInputs = ledgerInputs;
        this.roster = roster;
        this.voids = voids;
        this.context = context;
        valid = evidence.valid().equals(Expression.Literal.TRUE)
                ? null
                : context.compile(evidence.valid(), ledgerInputs.feed().schema());
        computed = ledgerInputs.stream().finite()
                ? List.of()
                : Stream.concat(Stream.of(evidence.valid()), evidence.bound().asMap().values().stream())
                        .flatMap(value -> value instanceof Expression.Call call ? Stream.of(call) : Stream.empty())
                        .filter(call -> ledgerInputs.feed().schema().names().containsAll(call.columns()))
                        .map(call -> context.compile(call, ledgerInputs.feed().schema()))
                        .toList();
        collector = kind.collector(evidence.bound(), this);
    }

    /** A reader of a batch that passes only some of its rows on, to a reader of those. */
    static RowReader readingOnly(int[] kept, Batch rows, int[] leaves, BiFunction<Batch, int[], RowReader> readerOf) {
        if (kept.length == rows.size()) {
            return readerOf.apply(rows, leaves);
        }
        if (kept.length == 0) {
            return (from, to, watermark) -> {};
        }
        var keptLeaves = new int[kept.length];
        var keptBefore = new int[rows.size() + 1];
        for (int index = 0; index < kept.length; index++) {
            keptLeaves[index] = leaves[kept[index]];
            keptBefore[kept[index] + 1] = 1;
        }
        for (int row = 0; row < rows.size(); row++) {
            keptBefore[row + 1] += keptBefore[row];
        }
        RowReader reader = readerOf.apply(rows.take(kept), keptLeaves);
        return (from, to, watermark) -> {
            if (keptBefore[from] < keptBefore[to]) {
                reader.read(keptBefore[from], keptBefore[to], watermark);
            }
        };
    }

    RowReader reader(Batch rows, int[] leaves) {
        if (computed.isEmpty() || hasAnswers(rows)) {
            return readerOfValid(rows, leaves);
        }
        int[] kept = IntStream.range(0, rows.size())
                .filter(row -> hasAnswers(rows.slice(row, row + 1)))
                .toArray();
        return readingOnly(kept, rows, leaves, this::readerOfValid);
    }

    /** A row that has none is no evidence, like one that is not valid. */
    private boolean hasAnswers(Batch rows) {
        try {
            Evaluator.evaluateAll(computed, rows);
            return true;
        } catch (RunException failure) {
            String name = ledgerInputs.stream().name();
            context.warnings()
                    .warn(
                            "rows of " + name + " that are no evidence",
                            "a row of " + name + " is no evidence: " + failure.getMessage());
            return false;
        }
    }

    private RowReader readerOfValid(Batch rows, int[] leaves) {
        return valid == null
                ? collector.reader(rows, leaves)
                : readingOnly(((BooleanColumn) valid.evaluate(rows)).trueRows(), rows, leaves, collector::reader);
    }

    String cite(int leaf, long time) {
        return collector.cite(leaf, time).orElse("its '" + evidence.kind() + "' evidence");
    }

    @Override
    public OperatorContext context() {
        return context;
    }

    @Override
    public Scan stream() {
        return ledgerInputs.stream();
    }

    @Override
    public Schema rows() {
        return ledgerInputs.feed().schema();
    }

    @Override
    public Schema statements() {
        Plan statements = evidence.statements();
        return statements == null ? Schema.EMPTY : statements.schema();
    }

    @Override
    public List<String> levels() {
        RosterHierarchy hierarchy = ledgerInputs.hierarchy();
        return hierarchy == null ? List.of() : hierarchy.allLevels();
    }

    @Override
    public int leafCount() {
        return roster.size();
    }

    @Override
    public Column rosterColumn(String name) {
        return roster.column(name);
    }

    @Override
    public String nameOf(int leaf) {
        return roster.nameOf(leaf);
    }

    @Override
    public void revised(int leaf) {
        changedLeaves.add(leaf);
    }

    /** Other evidence may find that a row makes a later one a repeat, which voids the statements that count that one. */
    @Override
    public void revised(int leaf, long start, long end) {
        changedLeaves.add(
                leaf,
                start,
                evidence.statements() != null && ledgerInputs.evidence().size() > 1 ? EventTime.END : end);
    }

    @Override
    public void repeated(int leaf, long time) {
        voids.addRepeat(leaf, time);
        changedLeaves.add(leaf);
    }

    @Override
    public boolean hasRepeat(int leaf, Span span) {
        return voids.hasRepeat(leaf, span);
    }
}

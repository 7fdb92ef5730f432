package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.OperatorContext;
import weir.api.operator.Refresh;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.kinds.DeclaredEvidence;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.roster.Roster;
import weir.completeness.roster.RosterHierarchy;
import weir.completeness.roster.VersionedRosterTable;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;

/** Takes the inputs of one {@link EvidenceLedgerInputs}, and keeps its evidence store as of the time that is asked about. */
public final class EvidenceLedger implements Stateful {
    /** Forgetting visits every leaf, so it waits for this many entries for each. */
    private static final int ENTRIES_PER_LEAF = 32;

    private record EvidenceInput(
            int evidence, boolean table, EventTimeQueue waiting, GuessedTimeEvidenceFilter guessed) {}

    private record PreparedBatch(Batch rows, EvidenceCollector.RowReader reader) {}

    private final EvidenceLedgerInputs ledgerInputs;
    private final EvidenceKindRegistry kinds;
    private final OperatorContext context;
    private final UnreadLedgerInput pendingInput;
    private @Nullable VersionedRosterTable table;
    private final List<EvidenceInput> statements = new ArrayList<>();
    private @Nullable LeafEvidenceStore evidenceStore;
    private @Nullable BiConsumer<int[], Span> onLoss;

    /** The batch that is partly read. */
    private @Nullable PreparedBatch reading;

    private long lookahead;
    private long entriesSinceSweep;

    public EvidenceLedger(EvidenceLedgerInputs ledgerInputs, EvidenceKindRegistry kinds, OperatorContext context) {
        this.ledgerInputs = ledgerInputs;
        this.kinds = kinds;
        this.context = context;
        pendingInput = new UnreadLedgerInput(ledgerInputs);
        RosterHierarchy hierarchy = ledgerInputs.hierarchy();
        table = hierarchy == null ? null : new VersionedRosterTable(hierarchy);
        for (int index = 0; index < ledgerInputs.evidence().size(); index++) {
            Plan from = ledgerInputs.evidence().get(index).statements();
            if (from != null) {
                statements.add(new EvidenceInput(
                        index,
                        Scan.readsOnlyTables(from),
                        new EventTimeQueue(from.schema().types()),
                        new GuessedTimeEvidenceFilter(from.schema())));
            }
        }
    }

    public EvidenceLedgerInputs account() {
        return ledgerInputs;
    }

    /** @param input its number among the account's */
    public void accept(int input, Batch rows) {
        if (input == 0) {
            pendingInput.add(rows);
        } else if (input == 1 && table != null) {
            table.add(rows);
        } else {
            heardAt(input).waiting.add(heardAt(input).guessed.without(rows));
        }
    }

    /** Takes rows of its stream that count as having come only as they are released. All must be, before it takes more or is saved. */
    public void withhold(Batch rows) {
        pendingInput.withhold(rows);
    }

    /** Lets it read so many more of the rows that were withheld. */
    public void release(int rows) {
        pendingInput.release(rows);
    }

    /** As {@link weir.api.operator.Operator#refresh}, for the roster's table or one of statements. After a roster's, there is a new {@link #evidenceStore}. */
    public Runnable refresh(int input, Refresh fresh) {
        if (table == null || input > 1) {
            return () -> restate(heardAt(input), fresh.rows());
        }
        VersionedRosterTable revised =
                table.revised(fresh, ledgerInputs.stream().name());
        var grown = new LeafEvidenceStore(ledgerInputs, revised.roster(), kinds, context);
        return () -> {
            table = revised;
            reading = null;
            if (evidenceStore != null) {
                grown.takeOver(evidenceStore);
                evidenceStore = grown;
            }
        };
    }

    private EvidenceInput heardAt(int input) {
        return statements.get(input - (table == null ? 1 : 2));
    }

    private void restate(EvidenceInput evidenceInput, Batch rows) {
        var unused = evidenceInput.waiting.takeBefore(EventTime.END);
        evidenceInput.waiting.add(evidenceInput.guessed.without(rows));
        if (evidenceStore != null) {
            evidenceStore.forgetStatements(evidenceInput.evidence);
        }
    }

    /** @param listener is told, as each loss is entered, of the roster's leaves and the times that it may concern */
    public void whenLost(BiConsumer<int[], Span> listener) {
        onLoss = listener;
    }

    /** @param input its number among the account's */
    public void lose(int input, Losses losses) {
        if (input == 0) {
            losses.each().forEach(pendingInput::add);
        } else if (input > 1 || table == null) {
            heardAt(input).guessed.note(losses);
        }
    }

    /** Voids all time up to the latest row that has come, read or not. */
    public void voidRowsSoFar() {
        pendingInput.missAllSoFar();
    }

    /** It is opened at the first call, which must wait until the tables have ended: for a watermark, or a stream's row. */
    public LeafEvidenceStore evidenceStore() {
        if (evidenceStore == null) {
            evidenceStore =
                    new LeafEvidenceStore(ledgerInputs, table == null ? new Roster() : table.roster(), kinds, context);
            lookahead = ownLookahead(evidenceStore);
        }
        return evidenceStore;
    }

    /** The rows within a keyed stream's slack have not been given yet, so a label waits for those that it needs. */
    private long ownLookahead(LeafEvidenceStore store) {
        Scan stream = ledgerInputs.stream();
        if (stream.slack() == null) {
            return stream.finite() ? store.lookahead() : 0;
        }
        boolean readsRows = ledgerInputs.evidence().stream().anyMatch(DeclaredEvidence::readsRows);
        return stream.givesLastVersions() && readsRows
                ? Math.min(stream.slack(), ledgerInputs.lookahead(kinds, false))
                : 0;
    }

    /** How far past a result's time the watermark must be for its label. Of a finite input with no SLACK, all the evidence counts. */
    public long lookahead() {
        evidenceStore();
        return lookahead;
    }

    /** Whether all that counts for a result of a time has come. */
    public boolean isReady(long time, long watermark) {
        return watermark == EventTime.END || cutFor(time) <= watermark;
    }

    private long cutFor(long time) {
        return lookahead() == EventTime.END
                ? EventTime.END
                : EventTime.plus(Math.max(time, EventTime.BEGINNING + 1), lookahead + 1);
    }

    /** Enters in the evidence store all that has come and counts for a result of a time. */
    public void readFor(long time) {
        long cut = cutFor(time);
        long first = pendingInput.first();
        if (pendingInput.guesses().hasFreed()) {
            Batch freed = pendingInput.guesses().takeFreed();
            read(UnreadLedgerRows.RowRange.of(freed), Math.min(freed.times()[0], pendingInput.mark()));
        }
        for (long mark = pendingInput.mark(); mark < cut; mark = pendingInput.mark()) {
            read(pendingInput.takeRows(cut), mark);
        }
        if (pendingInput.hasLossBefore(cut)) {
            pendingInput.takeLosses(cut, this::enter);
        }
        for (int index = 0; index < statements.size(); index++) {
            EvidenceInput evidenceInput = statements.get(index);
            long before = evidenceInput.table ? EventTime.END : cut;
            if (evidenceInput.waiting.firstTime() < before) {
                Batch rows = evidenceInput.waiting.takeBefore(before);
                evidenceStore().hear(evidenceInput.evidence, rows);
                entriesSinceSweep += rows.size();
            }
        }
        if (pendingInput.first() != first) {
            evidenceStore().changedLeaves().addAll();
        }
    }

    @SuppressWarnings("ReferenceEquality") // The ranges of one batch share its object.
    private void read(UnreadLedgerRows.RowRange range, long mark) {
        if (range.from() == range.to()) {
            return;
        }
        if (reading == null || reading.rows != range.rows()) {
            reading = new PreparedBatch(range.rows(), evidenceStore().reader(range.rows()));
        }
        reading.reader.read(range.from(), range.to(), mark);
        entriesSinceSweep += range.to() - range.from();
        if (range.to() == range.rows().size()) {
            reading = null;
        }
    }

    private void enter(UnreadLedgerInput.PendingLoss loss) {
        evidenceStore().lose(loss);
        if (onLoss != null && loss.reason() != Loss.Reason.RESOLVED) {
            onLoss.accept(evidenceStore().leavesThatMayLack(loss), loss.span());
        }
        entriesSinceSweep++;
    }

    /** The earliest time for which there is something more to read, or {@link EventTime#END}. */
    public long nextNews() {
        long due = pendingInput.nextDue();
        for (EvidenceInput evidenceInput : statements) {
            long first = evidenceInput.waiting.firstTime();
            due = Math.min(due, evidenceInput.table && first != EventTime.END ? EventTime.BEGINNING : first);
        }
        return due != EventTime.END && lookahead() == EventTime.END
                ? EventTime.BEGINNING
                : EventTime.plus(due, -lookahead);
    }

    /** Whether rows have come that it has yet to read. */
    public boolean hasUnreadRows() {
        return pendingInput.mark() != EventTime.END;
    }

    /** The time of the earliest row that has been read, or {@link EventTime#END}. */
    public long firstRow() {
        return pendingInput.first();
    }

    /** The time of the latest row that has been read, or {@link EventTime#BEGINNING}. */
    public long lastRow() {
        return pendingInput.last();
    }

    /** From the earliest row that has been read to the latest, inclusive, if there has been one. */
    public Optional<Span> rowSpan() {
        return pendingInput.first() == EventTime.END
                ? Optional.empty()
                : Optional.of(new Span(pendingInput.first(), pendingInput.last() + 1));
    }

    /** Now and then, forgets what lies before a time. That changes no later answer about the times from there on. */
    public void forgetBefore(LongSupplier time) {
        if (entriesSinceSweep > (long) ENTRIES_PER_LEAF * evidenceStore().leafCount()) {
            entriesSinceSweep = 0;
            evidenceStore().forgetBefore(time.getAsLong());
        }
    }

    @Override
    public void save(StateWriter out) {
        waiting().save(out);
        out.writeBoolean(evidenceStore != null);
        if (evidenceStore != null) {
            evidenceStore.save(out);
        }
    }

    @Override
    public void restore(StateReader in) {
        waiting().restore(in);
        if (in.readBoolean()) {
            evidenceStore().restore(in);
        }
    }

    @Override
    public void spill() {
        if (evidenceStore != null) {
            evidenceStore.spill();
        }
    }

    @Override
    public long footprint() {
        return waiting().footprint() + (evidenceStore == null ? 0 : evidenceStore.footprint());
    }

    private Stateful waiting() {
        return CompositeState.of(List.of(
                pendingInput,
                CompositeState.of(Stream.ofNullable(table).toList()),
                CompositeState.of(
                        statements.stream().map(EvidenceInput::waiting).toList()),
                CompositeState.of(
                        statements.stream().map(EvidenceInput::guessed).toList())));
    }
}

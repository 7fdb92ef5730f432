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
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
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
import weir.completeness.kinds.EvidenceKinds;
import weir.completeness.roster.RosterHierarchy;
import weir.completeness.roster.Roster;
import weir.completeness.roster.RosterTable;

/** Takes the inputs of one {@link LedgerInputs}, and keeps its book as of the time that is asked about. */
public final class EvidenceLedger implements Stateful {
    /** Forgetting visits every leaf, so it waits for this many entries for each. */
    private static final int ENTRIES_PER_LEAF = 32;

    private record Heard(int evidence, boolean table, EventTimeQueue waiting, GuessedStatementFilter guessed) {}

    private final LedgerInputs account;
    private final EvidenceKinds kinds;
    private final OperatorContext context;
    private final PendingInput inbox;
    private @Nullable RosterTable table;
    private final List<Heard> statements = new ArrayList<>();
    private @Nullable LeafEvidenceStore book;
    private @Nullable BiConsumer<int[], Span> onLoss;
    private long lookahead;
    private long entriesSinceSweep;

    public EvidenceLedger(LedgerInputs account, EvidenceKinds kinds, OperatorContext context) {
        this.account = account;
        this.kinds = kinds;
        this.context = context;
        inbox = new PendingInput(account);
        RosterHierarchy hierarchy = account.hierarchy();
        table = hierarchy == null ? null : new RosterTable(hierarchy);
        for (int index = 0; index < account.evidence().size(); index++) {
            Plan from = account.evidence().get(index).statements();
            if (from != null) {
                statements.add(new Heard(
                        index,
                        Scan.readsOnlyTables(from),
                        new EventTimeQueue(from.schema().types()),
                        new GuessedStatementFilter(from.schema())));
            }
        }
    }

    public LedgerInputs account() {
        return account;
    }

    /** @param input its number among the account's */
    public void accept(int input, Batch rows) {
        if (input == 0) {
            inbox.add(rows);
        } else if (input == 1 && table != null) {
            table.add(rows);
        } else {
            heardAt(input).waiting.add(heardAt(input).guessed.without(rows));
        }
    }

    /** As {@link weir.api.operator.Operator#refresh}, for the roster's table or one of statements. After a roster's, there is a new {@link #book}. */
    public Runnable refresh(int input, Refresh fresh) {
        if (table == null || input > 1) {
            return () -> restate(heardAt(input), fresh.rows());
        }
        RosterTable revised = table.revised(fresh, account.stream().name());
        var grown = new LeafEvidenceStore(account, revised.roster(), kinds, context);
        return () -> {
            table = revised;
            if (book != null) {
                grown.takeOver(book);
                book = grown;
            }
        };
    }

    private Heard heardAt(int input) {
        return statements.get(input - (table == null ? 1 : 2));
    }

    private void restate(Heard heard, Batch rows) {
        var unused = heard.waiting.takeBefore(EventTime.END);
        heard.waiting.add(heard.guessed.without(rows));
        if (book != null) {
            book.forgetStatements(heard.evidence);
        }
    }

    /** @param listener is told, as each loss is entered, of the roster's leaves and the times that it may concern */
    public void whenLost(BiConsumer<int[], Span> listener) {
        onLoss = listener;
    }

    /** @param input its number among the account's */
    public void lose(int input, Losses losses) {
        if (input == 0) {
            losses.each().forEach(inbox::add);
        } else if (input > 1 || table == null) {
            heardAt(input).guessed.note(losses);
        }
    }

    /** Voids all time up to the latest row that has come, read or not. */
    public void voidRowsSoFar() {
        inbox.missAllSoFar();
    }

    /** It is opened at the first call, which must wait until the tables have ended: for a watermark, or a stream's row. */
    public LeafEvidenceStore book() {
        if (book == null) {
            book = new LeafEvidenceStore(account, table == null ? new Roster() : table.roster(), kinds, context);
            lookahead = account.stream().finite() && account.stream().slack() == null ? book.lookahead() : 0;
        }
        return book;
    }

    /** How far past a result's time the watermark must be for its label. Of a finite input with no SLACK, all the evidence counts. */
    public long lookahead() {
        book();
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

    /** Enters in the book all that has come and counts for a result of a time. */
    public void readFor(long time) {
        long cut = cutFor(time);
        long first = inbox.first();
        if (inbox.guesses().hasFreed()) {
            Batch freed = inbox.guesses().takeFreed();
            book().read(freed, Math.min(freed.times()[0], inbox.mark()));
        }
        for (long mark = inbox.mark(); mark < cut; mark = inbox.mark()) {
            Batch rows = inbox.guesses().sure(inbox.takeRows(cut), mark);
            book().read(rows, mark);
            entriesSinceSweep += rows.size();
        }
        inbox.takeLosses(cut, lost -> {
            book().lose(lost);
            if (onLoss != null && lost.reason() != Loss.Reason.RESOLVED) {
                onLoss.accept(book().leavesThatMayLack(lost), lost.span());
            }
            entriesSinceSweep++;
        });
        for (Heard heard : statements) {
            long before = heard.table ? EventTime.END : cut;
            if (heard.waiting.firstTime() < before) {
                Batch rows = heard.waiting.takeBefore(before);
                book().hear(heard.evidence, rows);
                entriesSinceSweep += rows.size();
            }
        }
        if (inbox.first() != first) {
            book().touched().addAll();
        }
    }

    /** The earliest time for which there is something more to read, or {@link EventTime#END}. */
    public long nextNews() {
        long due = inbox.nextDue();
        for (Heard heard : statements) {
            long first = heard.waiting.firstTime();
            due = Math.min(due, heard.table && first != EventTime.END ? EventTime.BEGINNING : first);
        }
        return due != EventTime.END && lookahead() == EventTime.END
                ? EventTime.BEGINNING
                : EventTime.plus(due, -lookahead);
    }

    /** Whether rows have come that it has yet to read. */
    public boolean hasUnreadRows() {
        return inbox.mark() != EventTime.END;
    }

    /** From the earliest row that has been read to the latest, inclusive, if there has been one. */
    public Optional<Span> rowSpan() {
        return inbox.first() == EventTime.END
                ? Optional.empty()
                : Optional.of(new Span(inbox.first(), inbox.last() + 1));
    }

    /** Now and then, forgets what lies before a time. That changes no later answer about the times from there on. */
    public void forgetBefore(LongSupplier time) {
        if (entriesSinceSweep > (long) ENTRIES_PER_LEAF * book().leafCount()) {
            entriesSinceSweep = 0;
            book().forgetBefore(time.getAsLong());
        }
    }

    @Override
    public void save(StateWriter out) {
        waiting().save(out);
        out.writeBoolean(book != null);
        if (book != null) {
            book.save(out);
        }
    }

    @Override
    public void restore(StateReader in) {
        waiting().restore(in);
        if (in.readBoolean()) {
            book().restore(in);
        }
    }

    @Override
    public long footprint() {
        return waiting().footprint() + (book == null ? 0 : book.footprint());
    }

    private Stateful waiting() {
        return CompositeState.of(List.of(
                inbox,
                CompositeState.of(Stream.ofNullable(table).toList()),
                CompositeState.of(statements.stream().map(Heard::waiting).toList()),
                CompositeState.of(statements.stream().map(Heard::guessed).toList())));
    }
}

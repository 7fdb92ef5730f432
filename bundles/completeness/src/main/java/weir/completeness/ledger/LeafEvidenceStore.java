package weir.completeness.ledger;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.operator.OperatorContext;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.time.Timestamps;
import weir.completeness.evidence.EvidenceCollector.RowReader;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.roster.Roster;
import weir.completeness.time.SpilledLeafRows;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;

/** The evidence and the voids of one stream, leaf by leaf. Strangers are numbered on from the roster's leaves. */
public final class LeafEvidenceStore implements CompositeState {

    private static final String NO_EVIDENCE = "no evidence";

    private final EvidenceLedgerInputs ledgerInputs;
    private final OperatorContext context;
    private final Roster roster;
    private final int[] keyColumns;
    private final int shedColumn;
    private final List<Type> keyTypes;
    private final VoidIntervals voids = new VoidIntervals();
    private final UnknownDeviceKeys strangers;
    private final EvidenceCollectorFeed[] collectorInputs;
    private final CompleteLabelHistory promised;
    private final LeafEvidence leafEvidence = new LeafEvidence();
    private final LeavesWithNewEvidence changedLeaves = new LeavesWithNewEvidence();
    /** No evidence shows a correction that was lost. */
    private final boolean hasCorrections;

    private final boolean heedsDoubt;

    private boolean warnsOfStrangers = true;

    LeafEvidenceStore(
            EvidenceLedgerInputs ledgerInputs, Roster roster, EvidenceKindRegistry kinds, OperatorContext context) {
        this.ledgerInputs = ledgerInputs;
        this.roster = roster;
        hasCorrections = !ledgerInputs.stream().key().isEmpty();
        heedsDoubt = hasCorrections
                || ledgerInputs.evidence().stream()
                        .anyMatch(evidence -> !kinds.named(evidence.kind()).isByLeaf());
        this.context = context;
        keyColumns = ledgerInputs.feed().schema().indexesOf(roster.keys());
        keyTypes = ledgerInputs.feed().schema().select(roster.keys()).types();
        shedColumn = ledgerInputs.feed().schema().names().indexOf(EvidenceLedgerInputs.SHED);
        strangers = new UnknownDeviceKeys(keyTypes);
        promised = new CompleteLabelHistory(roster);
        collectorInputs = ledgerInputs.evidence().stream()
                .map(evidence -> new EvidenceCollectorFeed(
                        evidence, kinds.named(evidence.kind()), ledgerInputs, roster, voids, changedLeaves, context))
                .toArray(EvidenceCollectorFeed[]::new);
    }

    /** Leaves the warnings of strangers to another step. */
    public void keepQuiet() {
        warnsOfStrangers = false;
    }

    public Roster roster() {
        return roster;
    }

    public int leafCount() {
        return roster.size() + strangers.keys().size();
    }

    /** The roster columns of the leaves from one on, or of as many of them as the roster itself has. */
    public Batch leavesFrom(int leaf) {
        if (leaf < roster.size()) {
            return roster.leaves().slice(leaf, roster.size());
        }
        Schema columns = roster.columns();
        List<BoxedRow> rows = strangers
                .keys()
                .subList(leaf - roster.size(), strangers.keys().size())
                .stream()
                .map(key -> BoxedRow.ofNulls(columns.size()).with(columns.indexesOf(roster.keys()), key))
                .toList();
        return Batch.at(0, BoxedRow.toColumns(columns.types(), rows), rows.size());
    }

    public String nameOf(int leaf) {
        return leaf < roster.size()
                ? roster.nameOf(leaf)
                : "the stranger "
                        + Roster.inWords(roster.keys(), strangers.keys().get(leaf - roster.size()));
    }

    /** The leaves of which there has been news. Its reader takes it. */
    public LeavesWithNewEvidence changedLeaves() {
        return changedLeaves;
    }

    /** Finds the leaves of a batch's rows, and computes what the collectors need of them. Nothing is entered until it is read. */
    RowReader reader(Batch rows) {
        int[] leaves = roster.find(rows.columns(keyColumns), rows.times());
        BooleanColumn shed = shedColumn < 0 ? null : (BooleanColumn) rows.column(shedColumn);
        int[] shedRows = shed == null ? new int[0] : shed.trueRows();
        boolean allCount = shedRows.length == 0 && !hasStranger(leaves);
        IntPredicate isShed = row -> shed != null && shed.isTrue(row);
        RowReader evidence = allCount
                ? evidenceReader(rows, leaves)
                : EvidenceCollectorFeed.readingOnly(
                        IntStream.range(0, leaves.length)
                                .filter(row -> leaves[row] != Roster.STRANGER && !isShed.test(row))
                                .toArray(),
                        rows,
                        leaves,
                        this::evidenceReader);
        long[] times = rows.times();
        boolean reportsTimes = Stream.of(collectorInputs).allMatch(input -> input.collector.reportsRevisedTimes());
        return (from, to, watermark) -> {
            for (int row = from; row < to; row++) {
                if (allCount || (leaves[row] != Roster.STRANGER && !isShed.test(row))) {
                    changedLeaves.add(
                            leaves[row],
                            reportsTimes ? times[row] : EventTime.BEGINNING,
                            reportsTimes ? times[row] + 1 : EventTime.END);
                    checkPromise(leaves[row], times[row]);
                } else {
                    noteNonEvidence(rows, row, leaves[row], isShed.test(row));
                }
            }
            evidence.read(from, to, watermark);
        };
    }

    private static boolean hasStranger(int[] leaves) {
        for (int leaf : leaves) {
            if (leaf == Roster.STRANGER) {
                return true;
            }
        }
        return false;
    }

    private RowReader evidenceReader(Batch rows, int[] leaves) {
        var readers = new RowReader[collectorInputs.length];
        Arrays.setAll(readers, index -> collectorInputs[index].reader(rows, leaves));
        return readers.length == 1
                ? readers[0]
                : (from, to, watermark) -> {
                    for (RowReader reader : readers) {
                        reader.read(from, to, watermark);
                    }
                };
    }

    /** Notes a row that was shed, or is a stranger's. */
    private void noteNonEvidence(Batch rows, int row, int found, boolean isShed) {
        long time = rows.times()[row];
        int leaf = found;
        if (found == Roster.STRANGER) {
            BoxedRow key = BoxedRow.of(rows.columns(keyColumns), row);
            leaf = roster.size() + strangers.add(key, time);
            if (warnsOfStrangers && !isShed) {
                Roster.warnOfStranger(
                        Objects.requireNonNull(ledgerInputs.hierarchy()),
                        ledgerInputs.stream().name(),
                        key,
                        context.warnings());
            }
        }
        changedLeaves.add(leaf, time, time + 1);
        if (isShed) {
            voids.addDrop(leaf, time);
            checkPromise(leaf, time);
        }
    }

    void hear(int evidence, Batch statements) {
        collectorInputs[evidence].collector.hear(statements);
    }

    void forgetStatements(int evidence) {
        collectorInputs[evidence].collector.forgetStatements();
        changedLeaves.addAll();
    }

    /** Goes on from an evidence store whose roster was the first part of this one's. That one is spent. */
    void takeOver(LeafEvidenceStore earlier) {
        earlier.voids.makeRoom(earlier.roster.size(), roster.size() - earlier.roster.size());
        var state = new StateWriter();
        earlier.save(state);
        restore(new StateReader(state.toBytes(), SpilledLeafRows.STATE_VERSION));
    }

    void lose(UnreadLedgerInput.PendingLoss loss) {
        if (loss.reason() == Loss.Reason.MISSED) {
            voids.addMissed(loss.span());
            changedLeaves.addAll(loss.span());
            return;
        }
        if (loss.key().hasNull()) {
            loseOfAnyLeaf(loss);
            return;
        }
        List<Column> key = BoxedRow.toColumns(keyTypes, List.of(loss.key()));
        long time = loss.span().start();
        int[] leaves = loss.timed() ? roster.find(key, new long[] {time}) : roster.everWith(key);
        if (leaves.length == 0) {
            loseOfAnyLeaf(loss);
        }
        for (int found : leaves) {
            int leaf = found == Roster.STRANGER ? roster.size() + strangers.add(loss.key(), time) : found;
            voids.add(leaf, loss);
            changedLeaves.add(leaf, loss.span().start(), loss.span().end());
            if (loss.reason() == Loss.Reason.LATE) {
                checkPromise(leaf, time);
            }
        }
    }

    /** Where all evidence shows a loss by itself, no more changes than the count of dropped rows at the row's time, if that is known. */
    private void loseOfAnyLeaf(UnreadLedgerInput.PendingLoss loss) {
        voids.add(VoidIntervals.ANY_LEAF, loss);
        changedLeaves.addAll(heedsDoubt || loss.timed() ? loss.span() : new Span(EventTime.END, EventTime.BEGINNING));
    }

    int[] leavesThatMayLack(UnreadLedgerInput.PendingLoss loss) {
        int[] named = loss.reason() == Loss.Reason.MISSED || loss.key().hasNull()
                ? new int[0]
                : roster.everWith(BoxedRow.toColumns(keyTypes, List.of(loss.key())));
        return named.length > 0 ? named : IntStream.range(0, roster.size()).toArray();
    }

    /**
     * What is expected of a leaf and vouched for, with no count of missing or dropped rows.
     *
     * @param early whether rows may still come within the span
     */
    public LeafEvidence find(int leaf, Span span, boolean early) {
        return find(leaf, span, early, false);
    }

    /** @param estimating whether to count the missing and the dropped rows too */
    public LeafEvidence find(int leaf, Span span, boolean early, boolean estimating) {
        if (leaf >= roster.size()) {
            leafEvidence.reset(span, estimating);
            strangers.times(leaf - roster.size()).within(span, leafEvidence.expected::add);
            leafEvidence.drops = estimating ? voids.drops(leaf, span) : 0;
            return leafEvidence;
        }
        Span service = roster.inService(leaf, span);
        leafEvidence.reset(service, estimating);
        if (service.start() < service.end()) {
            leafEvidence.expected.add(service.start(), service.end());
            for (EvidenceCollectorFeed collectorInput : collectorInputs) {
                collectorInput.collector.testify(leaf, service, leafEvidence);
            }
            if (!early && !leafEvidence.sent.isEmpty()) {
                voids.removeDoubt(leaf, service, leafEvidence.sent);
                leafEvidence.vouched.addAll(leafEvidence.sent);
            }
            if (hasCorrections) {
                voids.removeDoubt(leaf, service, leafEvidence.vouched);
            }
            voids.removeOwn(leaf, service, leafEvidence.vouched);
            if (!roster.isAlwaysInService() && roster.knownFrom(leaf) > service.start()) {
                leafEvidence.vouched.remove(service.start(), roster.knownFrom(leaf));
            }
            leafEvidence.drops = estimating ? voids.drops(leaf, service) : 0;
        }
        return leafEvidence;
    }

    /** How many rows were dropped within a span whose leaves are unknown. */
    public int namelessDrops(Span span) {
        return voids.drops(VoidIntervals.ANY_LEAF, span);
    }

    /** Why a leaf is not vouched for at the start of a gap. The evidence names a cause only if all its kinds agree on it. */
    public String reason(int leaf, Span gap) {
        String voided = voids.reason(leaf, gap.start(), ledgerInputs.stream().keepsSpoiltRows());
        if (!voided.isEmpty()) {
            return voided;
        }
        Optional<String> agreed = Optional.empty();
        for (EvidenceCollectorFeed collectorInput : collectorInputs) {
            Optional<String> cause = collectorInput.collector.explain(leaf, gap);
            if (cause.isEmpty() || (agreed.isPresent() && !agreed.equals(cause))) {
                return NO_EVIDENCE;
            }
            agreed = cause;
        }
        return agreed.orElse(NO_EVIDENCE);
    }

    /** Notes that a result which rests on a leaf's span has been given out as COMPLETE. */
    public void promise(int leaf, Span span) {
        promised.add(leaf, span);
    }

    /** The same for a group, at a cost that does not grow with it if the very same array comes again and again. */
    public void promise(int[] leaves, Span span) {
        promised.add(leaves, span);
    }

    private void checkPromise(int leaf, long time) {
        if (promised.covers(leaf, time)) {
            warnOfFalseEvidence(leaf, time);
        }
    }

    private void warnOfFalseEvidence(int leaf, long time) {
        String name = ledgerInputs.stream().name();
        context.warnings()
                .warn(
                        "rows of " + name + " that belied their evidence",
                        "a row of " + name + (ledgerInputs.hierarchy() == null ? "" : " for " + nameOf(leaf))
                                + " at "
                                + shown(time)
                                + " came after a result was given out as COMPLETE on the word of "
                                + Stream.of(collectorInputs)
                                        .map(collectorInput -> collectorInput.cite(leaf, time))
                                        .collect(Collectors.joining(" or "))
                                + "; unless it is a repeat, that evidence was false, or the "
                                + (ledgerInputs.stream().takesLateRows() ? "LATE figure" : "SLACK") + " is too short");
    }

    /** A time in words. */
    public String shown(long time) {
        return ledgerInputs.stream().hasLogicalTime() ? Long.toString(time) : Timestamps.format(time, context.zone());
    }

    /** How long after a time evidence on it may still come. */
    long lookahead() {
        return Stream.of(collectorInputs)
                .mapToLong(collectorInput -> collectorInput.collector.lookahead())
                .max()
                .orElse(0);
    }

    void forgetBefore(long time) {
        long needed = time;
        for (EvidenceCollectorFeed collectorInput : collectorInputs) {
            needed = Math.min(needed, collectorInput.collector.forgetBefore(time));
        }
        voids.forgetBefore(time, needed);
        strangers.forgetBefore(time);
    }

    @Override
    public List<Stateful> parts() {
        return List.of(
                voids,
                strangers,
                promised,
                CompositeState.of(Stream.of(collectorInputs)
                        .map(collectorInput -> collectorInput.collector)
                        .toList()));
    }
}

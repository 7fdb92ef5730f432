package weir.completeness.evidence;

import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;

/** Gathers one kind of evidence on one stream. What it says must not depend on how rows were split into batches. When the
 * roster gains leaves, its state is restored into a collector that has more of them.
 */
@ConsumerType
public interface EvidenceCollector extends Stateful {
    /** As an {@link #explain explanation}: nothing has come since the gap began. It is asked for again when the gap has ended. */
    String SILENT = "silent since";

    /** Enters the rows of one batch in the evidence, some at a time, since a label may be asked for between any two. */
    @FunctionalInterface
    interface RowReader {
        /**
         * Enters the rows {@code [from, to)}. Each range follows the last.
         *
         * @param watermark neither these nor any later row is earlier
         */
        void read(int from, int to, long watermark);
    }

    /**
     * Gets ready for rows that the stream accepted, in order of arrival, without strangers and those that are not valid. It computes here what it
     * needs of them, and changes no state until they are read.
     */
    RowReader reader(Batch rows, int[] leaves);

    /**
     * Whether it {@linkplain EvidenceContext#revised(int, long, long) reports} the times that each row changes, even for the row's own leaf. If
     * not, every open window of the leaf is looked at again, which is slow under a long slack.
     */
    default boolean reportsRevisedTimes() {
        return false;
    }

    /** Takes statements. It reports the leaves that they concern to {@link EvidenceContext#revised}. */
    default void hear(Batch statements) {}

    /** Their table has been read again, and all that it now holds will be heard next. */
    default void forgetStatements() {}

    /** Says what it can vouch for of one leaf within a span. */
    void testify(int leaf, Span span, EvidenceOutput evidenceOutput);

    /**
     * Nobody will ask about a time before this again.
     *
     * @return the earliest time at which it may still ask for repeats
     */
    long forgetBefore(long time);

    /** How long after a time rows or statements may still come that have a say in it; {@link EventTime#END} for no bound. */
    long lookahead();

    /** Why it cannot vouch for a leaf in a gap, in a few words for GAPS, if it can tell. A gap that lasts ends at {@link EventTime#END}. */
    default Optional<String> explain(int leaf, Span gap) {
        return Optional.empty();
    }

    /** The statement that vouched for a leaf at a time, in words, if it still knows. */
    default Optional<String> cite(int leaf, long time) {
        return Optional.empty();
    }
}

package weir.completeness.evidence;

import org.osgi.annotation.versioning.ProviderType;

/** Takes what a collector says of one leaf. What lies outside the span that was asked about is ignored. */
@ProviderType
public interface EvidenceOutput {
    /** No row is missing in {@code [start, end)}, and a loss there would have shown. */
    void vouch(long start, long end);

    /**
     * The source sent all its rows in {@code [start, end)}. That does not count where a row was lost whose leaf or time
     * is unknown, nor before the window closes, since it may have overtaken them.
     */
    void vouchForSending(long start, long end);

    /** Whether {@link #missing} is of use. If not, a collector may spare itself the estimate. */
    boolean wantsMissing();

    /** About this many rows are missing within the span. A collector that can tell says so once, even if there are none. */
    void missing(double rows);
}

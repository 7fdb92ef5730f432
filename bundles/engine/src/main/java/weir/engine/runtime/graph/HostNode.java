package weir.engine.runtime.graph;

import weir.api.operator.OperatorContext;

/** What an operator that runs a {@link NestedGraph} needs of its own node, beyond what any operator is told. */
public interface HostNode {
    /** That of an operator which the engine has made. */
    static HostNode of(OperatorContext context) {
        return ((RowMomentOperatorDriver) context.moments()).host();
    }

    /** One input's own watermark after a moment of the present run. */
    long inputWatermark(int input, int moment);

    /** Whether all that it reads is live, and has nothing more at hand. */
    boolean isCaughtUp();

    /** The same of one input, or else whether that has ended. */
    boolean isCaughtUp(int input);

    /**
     * Shows that a long call is not stuck.
     *
     * @throws CancellationException if nobody wants its rows any more
     */
    void keepAlive();

    String queryNames();

    /** Has the queries count a row that has no answer. */
    void countFailedRow(String why, String row);
}

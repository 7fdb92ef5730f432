package weir.api.operator;

import weir.api.data.Batch;

/** What a step does with {@link Moments}. It matters only for one that reads them, and for the steps upstream of that. */
public enum MomentHandling {
    /** Nothing is known of it, so it is given the rows of one moment at a time, and advanced after each. */
    UNKNOWN,

    /**
     * It holds each row that it gives until the watermark has passed that row's time, and no longer. Its own watermark is the one that it is
     * given.
     */
    BY_WATERMARK,

    /**
     * It gives at once what it makes of a row, with that row's {@link Batch#moments moment}. Its own watermark is the one that it is
     * given.
     */
    CARRIED,

    /**
     * What it gives depends on the moments at which rows came. It is advanced after each run of moments, even if the watermark stays. A
     * run ends at its {@link Operator#deadline}, and losses belong to a run's first moment. It gives rows in order of their moments, and
     * those that have none belong to the run's last.
     */
    READ,

    /** As {@link #READ} where a later step reads moments. Elsewhere it is given no rows that have any, and is advanced as usual. */
    READ_IF_ASKED
}

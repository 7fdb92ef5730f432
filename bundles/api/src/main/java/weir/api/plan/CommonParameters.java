package weir.api.plan;

/** The names of the parameters that the engine heeds in a step of any kind. */
public final class CommonParameters {
    /** A flag: the step's inputs after the first have no say in which rows it gives, nor when. */
    public static final String ADVISED = "advised";

    /**
     * A flag: the step's readers wait for its watermark only while its sources have a backlog. A row of it that comes later than
     * that is given the reader's watermark as its time.
     */
    public static final String UNAWAITED = "unawaited";

    /** Of an {@link #UNAWAITED} step: how far it moves its rows back in time. Its live sources are read so much ahead of the others. */
    public static final String HEAD_START = "length";

    /** A flag: the step's state is the rows of its tables, whatever columns its first input has. */
    public static final String KEEPS_TABLES_ALONE = "keeps_tables_alone";

    /** A list of texts: the columns by which a row finds its leaf. */
    public static final String LEAF_KEYS = "keys";

    /** Of a plan's last step, a list of texts: the columns that only describe the rows that came, so that no label covers them. */
    public static final String DESCRIPTIVE = "descriptive";

    /** At any depth, a value on which no state depends, so that a step takes over stored state whatever that is. */
    public static final String STATELESS = "stateless";

    /** A flag on a label step that was stored by version 1.0. Its scope may be too narrow, so it must vouch for nothing. */
    public static final String OUTDATED = "outdated";

    private CommonParameters() {}
}

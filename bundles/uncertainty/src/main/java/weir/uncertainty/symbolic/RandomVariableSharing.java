package weir.uncertainty.symbolic;

/** Whether different rows may hold the same variable, and why. Rows that may cannot be aggregated. Later constants say more. */
public enum RandomVariableSharing {
    NONE(""),
    /** The rows of one window are still independent. */
    ACROSS_WINDOWS("windows that overlap hold the same uncertain rows; use TUMBLE for the inner window"),
    BY_WINDOWS(ACROSS_WINDOWS.reason),
    BY_UNION("both sides of a union may hold the same uncertain row; read the relation once, with OR"),
    BY_RANK("which rows a LIMIT or a rank picks depends on which of the others exist; aggregate first"),
    BY_JOIN("a join may give one uncertain row many times; aggregate before the join, join a table by = on its key,"
            + " or, if each row has one match, declare the uncertainty on a view of the join");

    private final String reason;

    RandomVariableSharing(String reason) {
        this.reason = reason;
    }

    public UnsupportedUncertaintyException unsupportedUncertainty() {
        return new UnsupportedUncertaintyException("the rows to aggregate are not independent, since " + reason);
    }
}

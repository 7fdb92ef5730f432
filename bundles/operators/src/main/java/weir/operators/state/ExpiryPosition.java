package weir.operators.state;

import weir.api.time.EventTime;

/** A place in the order in which entries expire. */
record ExpiryPosition(long expiry, long rank) {
    static final ExpiryPosition NEVER = new ExpiryPosition(EventTime.END, 0);

    static boolean isBefore(long expiry, long rank, long otherExpiry, long otherRank) {
        return expiry < otherExpiry || (expiry == otherExpiry && rank < otherRank);
    }

    boolean isAfter(SpillableIndexEntry entry) {
        return isBefore(entry.expiry, entry.rank, expiry, rank);
    }

    /** The earlier of this and an entry's. */
    ExpiryPosition orThatOf(SpillableIndexEntry entry) {
        return isAfter(entry) ? entry.position() : this;
    }
}

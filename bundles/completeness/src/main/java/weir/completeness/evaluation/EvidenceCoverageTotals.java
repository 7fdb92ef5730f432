package weir.completeness.evaluation;

/**
 * What the ledgers have on some leaves, in a form that adds up across shards.
 *
 * @param missing about how many rows the evidence shows to be missing, or NaN if nothing tells
 * @param drops the rows of those leaves that the engine dropped
 * @param namelessDrops those of unknown leaves, of which every shard knows
 */
public record EvidenceCoverageTotals(double vouched, double unvouched, double missing, long drops, long namelessDrops) {
    public static final EvidenceCoverageTotals NONE = new EvidenceCoverageTotals(0, 0, Double.NaN, 0, 0);

    /** With those on other leaves, over the same span. */
    public EvidenceCoverageTotals plus(EvidenceCoverageTotals other) {
        return new EvidenceCoverageTotals(
                vouched + other.vouched,
                unvouched + other.unvouched,
                VouchedShare.sum(missing, unvouched, other.missing, other.unvouched),
                drops + other.drops,
                Math.max(namelessDrops, other.namelessDrops));
    }

    public VouchedShare share() {
        long dropped = drops + namelessDrops;
        return new VouchedShare(vouched, unvouched, dropped > 0 && !(missing > dropped) ? dropped : missing);
    }
}

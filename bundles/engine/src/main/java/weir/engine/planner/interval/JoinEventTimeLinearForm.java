package weir.engine.planner.interval;

/**
 * What is known of a value, given the event times of a join's two rows: {@code value * scale} is {@code left} times the one, plus
 * {@code right} times the other, plus something from {@code low} to {@code high}. Those two may be infinite.
 */
record JoinEventTimeLinearForm(int left, int right, double scale, double low, double high) {
    static final JoinEventTimeLinearForm UNKNOWN =
            new JoinEventTimeLinearForm(0, 0, 1, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    /** The event time of the left row, or of the only one. */
    static final JoinEventTimeLinearForm EVENT_TIME = new JoinEventTimeLinearForm(1, 0, 1, 0, 0);

    static JoinEventTimeLinearForm between(double low, double high) {
        return new JoinEventTimeLinearForm(0, 0, 1, low, high);
    }

    boolean isExact() {
        return low == high;
    }

    boolean readsTime() {
        return left != 0 || right != 0;
    }

    boolean is(int ofLeft, int ofRight) {
        return left == ofLeft && right == ofRight;
    }

    JoinEventTimeLinearForm plus(JoinEventTimeLinearForm other) {
        if (scale == other.scale || (!other.readsTime() && other.scale == 1)) {
            double factor = scale / other.scale;
            return new JoinEventTimeLinearForm(
                    left + other.left,
                    right + other.right,
                    scale,
                    low + other.low * factor,
                    high + other.high * factor);
        }
        return !readsTime() && scale == 1 ? other.plus(this) : UNKNOWN;
    }

    JoinEventTimeLinearForm minus(JoinEventTimeLinearForm other) {
        return plus(other.negated());
    }

    JoinEventTimeLinearForm negated() {
        return new JoinEventTimeLinearForm(-left, -right, scale, -high, -low);
    }

    /** @param divisor above zero */
    JoinEventTimeLinearForm over(double divisor) {
        return new JoinEventTimeLinearForm(left, right, scale * divisor, low, high);
    }

    /** The same of the other row. */
    JoinEventTimeLinearForm mirrored() {
        return new JoinEventTimeLinearForm(/* left= */ right, /* right= */ left, scale, low, high);
    }

    /** What is known of a value that is either this one or the other. */
    JoinEventTimeLinearForm or(JoinEventTimeLinearForm other) {
        return is(other.left, other.right) && scale == other.scale
                ? new JoinEventTimeLinearForm(left, right, scale, Math.min(low, other.low), Math.max(high, other.high))
                : UNKNOWN;
    }

    /** What is left of it where the left row's event time gives way to one that is later by some length in a range. */
    JoinEventTimeLinearForm delayedBy(double least, double most) {
        if (!readsTime()) {
            return this;
        }
        return is(1, 0) ? new JoinEventTimeLinearForm(1, 0, scale, low - most, high - least) : UNKNOWN;
    }
}

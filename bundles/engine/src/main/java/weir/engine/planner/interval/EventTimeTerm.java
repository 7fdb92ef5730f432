package weir.engine.planner.interval;

/**
 * What is known of a value, given the event times of a join's two rows: {@code value * scale} is {@code left} times the one, plus
 * {@code right} times the other, plus something from {@code low} to {@code high}. Those two may be infinite.
 */
record EventTimeTerm(int left, int right, double scale, double low, double high) {
    static final EventTimeTerm UNKNOWN = new EventTimeTerm(0, 0, 1, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    /** The event time of the left row, or of the only one. */
    static final EventTimeTerm EVENT_TIME = new EventTimeTerm(1, 0, 1, 0, 0);

    static EventTimeTerm between(double low, double high) {
        return new EventTimeTerm(0, 0, 1, low, high);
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

    EventTimeTerm plus(EventTimeTerm other) {
        if (scale == other.scale || (!other.readsTime() && other.scale == 1)) {
            double factor = scale / other.scale;
            return new EventTimeTerm(
                    left + other.left,
                    right + other.right,
                    scale,
                    low + other.low * factor,
                    high + other.high * factor);
        }
        return !readsTime() && scale == 1 ? other.plus(this) : UNKNOWN;
    }

    EventTimeTerm minus(EventTimeTerm other) {
        return plus(other.negated());
    }

    EventTimeTerm negated() {
        return new EventTimeTerm(-left, -right, scale, -high, -low);
    }

    /** @param divisor above zero */
    EventTimeTerm over(double divisor) {
        return new EventTimeTerm(left, right, scale * divisor, low, high);
    }

    /** The same of the other row. */
    EventTimeTerm mirrored() {
        return new EventTimeTerm(/* left= */ right, /* right= */ left, scale, low, high);
    }

    /** What is known of a value that is either this one or the other. */
    EventTimeTerm or(EventTimeTerm other) {
        return is(other.left, other.right) && scale == other.scale
                ? new EventTimeTerm(left, right, scale, Math.min(low, other.low), Math.max(high, other.high))
                : UNKNOWN;
    }

    /** What is left of it where the left row's event time gives way to one that is later by some length in a range. */
    EventTimeTerm delayedBy(double least, double most) {
        if (!readsTime()) {
            return this;
        }
        return is(1, 0) ? new EventTimeTerm(1, 0, scale, low - most, high - least) : UNKNOWN;
    }
}

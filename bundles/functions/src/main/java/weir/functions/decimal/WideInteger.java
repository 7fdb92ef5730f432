package weir.functions.decimal;

import java.math.RoundingMode;
import java.util.Arrays;
import weir.api.data.Type;

/** A whole number that changes in place, and has room for the product of any two unscaled DECIMALs. It allocates nothing. */
final class WideInteger {
    private static final long LIMB = 0xFFFF_FFFFL;
    private static final int LIMBS = 10;

    /** The most digits of a power of ten that a limb holds. */
    private static final int LIMB_DIGITS = 9;

    private static final WideInteger[] POWERS_OF_TEN = new WideInteger[Type.Decimal.MAX_PRECISION + 1];

    static {
        for (int digits = 0; digits < POWERS_OF_TEN.length; digits++) {
            POWERS_OF_TEN[digits] = new WideInteger().set(0, 1).scaleUp(digits);
        }
    }

    /** The size, 32 bits at a time from the lowest. Those from {@link #length} on mean nothing, and the last before is not 0. */
    private long[] limbs = new long[LIMBS];

    private long[] spare = new long[LIMBS];
    private int length;
    private boolean negative;

    WideInteger set(long high, long low) {
        negative = high < 0;
        long lowSize = negative ? -low : low;
        long highSize = negative ? ~high + (low == 0 ? 1 : 0) : high;
        limbs[0] = lowSize & LIMB;
        limbs[1] = lowSize >>> Integer.SIZE;
        limbs[2] = highSize & LIMB;
        limbs[3] = highSize >>> Integer.SIZE;
        return trim(4);
    }

    /** The low half of its 128 bits in two's complement. */
    long low() {
        return negative ? -half(0) : half(0);
    }

    long high() {
        return negative ? ~half(2) + (half(0) == 0 ? 1 : 0) : half(2);
    }

    /** Whether it has at most so many digits. */
    boolean fits(int digits) {
        return compareSize(POWERS_OF_TEN[digits]) < 0;
    }

    boolean fitsLong() {
        return fits(Type.Decimal.MAX_PRECISION) && high() == low() >> 63;
    }

    WideInteger negate() {
        negative = !negative && length > 0;
        return this;
    }

    int compareTo(WideInteger other) {
        return negative != other.negative
                ? (negative ? -1 : 1)
                : negative ? other.compareSize(this) : compareSize(other);
    }

    WideInteger add(WideInteger other) {
        int longer = Math.max(length, other.length);
        long sign = negative == other.negative ? 1 : -1;
        long ownSign = 1;
        if (sign < 0 && compareSize(other) < 0) {
            sign = 1;
            ownSign = -1;
            negative = other.negative;
        }
        long carry = 0;
        for (int at = 0; at <= longer; at++) {
            carry += ownSign * limb(at) + sign * other.limb(at);
            limbs[at] = carry & LIMB;
            carry >>= Integer.SIZE;
        }
        return trim(longer + 1);
    }

    WideInteger multiply(WideInteger other) {
        long[] product = spare;
        Arrays.fill(product, 0);
        for (int own = 0; own < length; own++) {
            long carry = 0;
            for (int at = 0; at < other.length; at++) {
                carry += limbs[own] * other.limbs[at] + product[own + at];
                product[own + at] = carry & LIMB;
                carry >>>= Integer.SIZE;
            }
            product[own + other.length] = carry;
        }
        spare = limbs;
        limbs = product;
        negative ^= other.negative;
        return trim(length + other.length);
    }

    /** Appends so many zeros, at most 38. */
    WideInteger scaleUp(int digits) {
        for (int left = digits; left > 0; left -= LIMB_DIGITS) {
            multiplyAndAdd(UnscaledValues.powerOfTen(Math.min(left, LIMB_DIGITS)), 0);
        }
        return this;
    }

    /** Drops so many digits, rounding HALF_UP, DOWN, FLOOR or CEILING. */
    WideInteger scaleDown(int digits, RoundingMode mode) {
        long rest = 0;
        long divisor = 1;
        boolean inexact = false;
        for (int left = digits; left > 0; left -= LIMB_DIGITS) {
            divisor = UnscaledValues.powerOfTen(Math.min(left, LIMB_DIGITS));
            rest = divide(divisor);
            inexact |= rest != 0;
        }
        if (roundsAway(mode, negative, inexact, 2 * rest >= divisor)) {
            multiplyAndAdd(1, 1);
        }
        return trim(length);
    }

    /** Drops zeros from its end until it has at most so many digits, as far as it has any there. Gives their number. */
    int dropZerosToFit(int digits) {
        int dropped = 0;
        while (!fits(digits)) {
            long rest = divide(1000);
            if (rest != 0) {
                multiplyAndAdd(1000, rest);
                break;
            }
            dropped += 3;
        }
        return dropped;
    }

    /** Whether a size that was cut off must grow by one. */
    static boolean roundsAway(RoundingMode mode, boolean negative, boolean inexact, boolean atLeastHalf) {
        return switch (mode) {
            case HALF_UP -> atLeastHalf;
            case FLOOR -> inexact && negative;
            case CEILING -> inexact && !negative;
            default -> false;
        };
    }

    private void multiplyAndAdd(long factor, long summand) {
        long carry = summand;
        for (int at = 0; at < length; at++) {
            carry += limbs[at] * factor;
            limbs[at] = carry & LIMB;
            carry >>>= Integer.SIZE;
        }
        if (carry != 0) {
            limbs[length++] = carry;
        }
    }

    /** Divides its size, and gives the remainder. The sign stays, even at 0. */
    private long divide(long divisor) {
        long rest = 0;
        for (int at = length - 1; at >= 0; at--) {
            long dividend = rest << Integer.SIZE | limbs[at];
            limbs[at] = dividend / divisor;
            rest = dividend - limbs[at] * divisor;
        }
        length -= length > 0 && limbs[length - 1] == 0 ? 1 : 0;
        return rest;
    }

    private int compareSize(WideInteger other) {
        int order = Integer.compare(length, other.length);
        for (int at = length - 1; order == 0 && at >= 0; at--) {
            order = Long.compare(limbs[at], other.limbs[at]);
        }
        return order;
    }

    private WideInteger trim(int most) {
        length = most;
        while (length > 0 && limbs[length - 1] == 0) {
            length--;
        }
        negative &= length > 0;
        return this;
    }

    private long limb(int at) {
        return at < length ? limbs[at] : 0;
    }

    private long half(int at) {
        return limb(at) | limb(at + 1) << Integer.SIZE;
    }
}

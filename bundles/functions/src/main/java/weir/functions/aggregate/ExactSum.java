package weir.functions.aggregate;

import java.util.Arrays;

/** A sum of finite doubles with no rounding, as parts whose bits do not overlap, from the least (Shewchuk's expansions). It must not overflow. */
final class ExactSum {
    private double[] parts;
    private int size;

    /** @param parts what {@link #parts} gave, or none */
    ExactSum(double... parts) {
        this.parts = parts;
        size = parts.length;
    }

    /** What the addition of two numbers, which gave a sum, has rounded away. That is exact (Knuth's TwoSum). */
    static double roundedAway(double one, double other, double sum) {
        double added = sum - one;
        return (one - (sum - added)) + (other - added);
    }

    void add(double value) {
        double carried = value;
        int kept = 0;
        for (int part = 0; part < size; part++) {
            double sum = carried + parts[part];
            double rest = roundedAway(carried, parts[part], sum);
            if (rest != 0) {
                parts[kept++] = rest;
            }
            carried = sum;
        }
        size = kept;
        if (carried != 0) {
            parts = size == parts.length ? Arrays.copyOf(parts, 2 * size + 2) : parts;
            parts[size++] = carried;
        }
    }

    int size() {
        return size;
    }

    /** The parts are counted from the greatest, and those past the least are 0. */
    double part(int number) {
        return number < size ? parts[size - 1 - number] : 0;
    }

    double[] parts() {
        return Arrays.copyOf(parts, size);
    }

    /** The nearest double, and in a tie the even one. */
    double rounded() {
        double sum = 0;
        for (int number = 0; number < size; number++) {
            double before = sum;
            sum += part(number);
            double rest = roundedAway(before, part(number), sum);
            if (rest != 0) {
                // What looked like a tie is none if the lesser parts lean the same way as the rest.
                double beyond = sum + 2 * rest;
                return Math.signum(rest) == Math.signum(part(number + 1)) && beyond - sum == 2 * rest ? beyond : sum;
            }
        }
        return sum;
    }
}

package weir.sketches;

import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Seeded streams of numbers. */
enum NumberDistribution {
    UNIFORM,
    SKEWED,
    RISING,
    FALLING,
    PERIODIC;

    static NumberDistribution of(int seed) {
        return values()[seed % values().length];
    }

    long[] numbers(int seed, int count) {
        var random = new SplittableRandom(seed);
        long offset = random.nextInt();
        LongUnaryOperator number = switch (this) {
            case UNIFORM -> row -> random.nextInt(count);
            case SKEWED -> row -> (long) StrictMath.pow(count, random.nextDouble());
            case RISING -> row -> row;
            case FALLING -> row -> -row;
            case PERIODIC -> row -> row % (count / 20);
        };
        return LongStream.range(0, count)
                .map(number)
                .map(value -> offset + value)
                .toArray();
    }
}

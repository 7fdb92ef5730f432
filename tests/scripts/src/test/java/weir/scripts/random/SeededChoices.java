package weir.scripts.random;

import java.util.SplittableRandom;

/** Seeded choices. */
final class SeededChoices {
    private final SplittableRandom random;

    SeededChoices(long seed) {
        random = new SplittableRandom(seed);
    }

    int from(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    @SafeVarargs
    final <T> T of(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}

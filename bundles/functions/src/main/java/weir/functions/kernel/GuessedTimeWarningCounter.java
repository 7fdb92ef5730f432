package weir.functions.kernel;

import weir.api.problem.Warnings;

/** Passes warnings on, and counts the guesses among them. */
final class GuessedTimeWarningCounter implements Warnings {
    private final Warnings warnings;
    private long count;

    GuessedTimeWarningCounter(Warnings warnings) {
        this.warnings = warnings;
    }

    long count() {
        return count;
    }

    @Override
    public void warn(String topic, String message) {
        warnings.warn(topic, message);
    }

    @Override
    public long guess(long usual, long other, String message) {
        count++;
        return warnings.guess(usual, other, message);
    }
}

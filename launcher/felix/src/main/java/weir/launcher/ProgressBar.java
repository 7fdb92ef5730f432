package weir.launcher;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import weir.api.engine.Job;

/** Shows how far a job has read, once it has run long enough for a user to wonder. */
final class ProgressBar implements AutoCloseable {
    private static final long QUIET_MILLISECONDS = 1_500;
    private static final long FRAME_MILLISECONDS = 200;
    private static final int WIDTH = 24;

    private final StdoutAndStderr console;
    private final Thread painter;

    ProgressBar(Job job, StdoutAndStderr console) {
        this.console = console;
        painter = new Thread(() -> paint(job), "weir-progress");
        painter.setDaemon(true);
        painter.start();
    }

    private void paint(Job job) {
        try {
            Thread.sleep(QUIET_MILLISECONDS);
            while (true) {
                line(job.intakes()).ifPresent(console::showStatus);
                Thread.sleep(FRAME_MILLISECONDS);
            }
        } catch (InterruptedException closed) {
            console.eraseStatus();
        }
    }

    /** The bar of the input that is furthest from its end. There is none if no input's length is known. */
    static Optional<String> line(List<Job.Intake> intakes) {
        OptionalDouble least = intakes.stream()
                .flatMapToDouble(intake -> intake.progress().stream())
                .filter(share -> share < 1)
                .min();
        if (least.isEmpty()) {
            return Optional.empty();
        }
        int filled = (int) (least.getAsDouble() * WIDTH);
        return Optional.of(String.format(
                Locale.ROOT,
                "%s%s %2d%%  %,d rows read",
                "█".repeat(filled),
                "░".repeat(WIDTH - filled),
                (int) (least.getAsDouble() * 100),
                intakes.stream().mapToLong(Job.Intake::read).sum()));
    }

    @Override
    public void close() {
        painter.interrupt();
        try {
            painter.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

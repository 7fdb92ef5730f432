package weir.engine.runtime.task;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Waits for other threads, but never for one that hangs. */
public final class BoundedThreadWaiter {
    private BoundedThreadWaiter() {}

    /** Returns when all are done, well or badly, or the time is up. */
    public static void await(List<? extends CompletableFuture<?>> all, Duration longest) {
        var done = new CountDownLatch(all.size());
        for (CompletableFuture<?> each : all) {
            var unused = each.whenComplete((result, failure) -> done.countDown());
        }
        boolean interrupted = Thread.interrupted();
        try {
            var unused = done.await(longest.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException again) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

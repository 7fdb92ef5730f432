package weir.kafka.crash;

import java.util.concurrent.FutureTask;

/** Does something again and again, on a thread of its own. Closing it throws what that has thrown. */
final class RepeatingThread implements AutoCloseable {
    private final FutureTask<Void> task;
    private volatile boolean closed;

    interface Tick {
        void run() throws Exception;
    }

    RepeatingThread(long pauseMillis, Tick tick) {
        task = new FutureTask<>(() -> {
            while (!closed) {
                tick.run();
                Thread.sleep(pauseMillis);
            }
            return null;
        });
        new Thread(task).start();
    }

    @Override
    public void close() throws Exception {
        closed = true;
        task.get();
    }
}

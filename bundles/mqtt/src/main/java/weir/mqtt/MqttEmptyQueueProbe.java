package weir.mqtt;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds a moment at which the broker has nothing queued for one connection. A lull shows that, but a busy stream has none. So it also
 * makes a round trip once all has been acknowledged: a broker with a queue sends its next message ahead of the answer.
 */
final class MqttEmptyQueueProbe {
    /** So many polls in a row that bring nothing are a lull. */
    private static final int LULL = 10;
    /** A broker that reads its queue from disk may answer ahead of it once. */
    private static final int CLEAR_TRIPS = 2;

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final MqttConnection connection;
    private long acknowledged;
    private int quietPolls;
    private int clearTrips;
    private @Nullable CompletableFuture<Long> trip;
    private long acknowledgedBeforeTrip;
    private long tripStart = System.nanoTime() - PAUSE_NANOS;

    MqttEmptyQueueProbe(MqttConnection connection) {
        this.connection = connection;
    }

    /** Follows each poll, with how many messages that has led to, all of them acknowledged. */
    void polled(int messages) {
        acknowledged += messages;
        quietPolls = messages == 0 ? Math.min(LULL, quietPolls + 1) : 0;
    }

    /** Whether the queue has been seen empty just now. Asking again and again drives the round trips. */
    boolean findsEmpty() {
        if (trip != null && trip.isDone()) {
            clearTrips = trip.join() == acknowledgedBeforeTrip ? clearTrips + 1 : 0;
            trip = null;
        }
        if (quietPolls == LULL || clearTrips == CLEAR_TRIPS) {
            clearTrips = 0;
            trip = null;
            return true;
        }
        if (trip == null && System.nanoTime() - tripStart >= PAUSE_NANOS) {
            tripStart = System.nanoTime();
            acknowledgedBeforeTrip = acknowledged;
            trip = connection.roundTrip();
        }
        return false;
    }
}

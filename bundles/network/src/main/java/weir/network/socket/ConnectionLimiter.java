package weir.network.socket;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Bounds a listener's connections. Newcomers, which have yet to show themselves senders, are counted apart, and the oldest is evicted
 * for the newest, so they never keep a sender out. A sender that finds no place gets that of the one that has been silent longest.
 */
final class ConnectionLimiter {
    private static final int MOST_NEWCOMERS = 512;
    private static final int MOST_WAITING = 512;
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LOOK_MILLIS = 50;

    private final int limit;
    private final Consumer<Boolean> onCrowding;

    /** Oldest first. */
    private final Set<AcceptedConnection> newcomers = new LinkedHashSet<>();

    /** Oldest first. */
    private final Set<AcceptedConnection> waiting = new LinkedHashSet<>();

    private final Set<AcceptedConnection> senders = new HashSet<>();

    /** @param onCrowding is told when senders begin to wait for a place, and when none waits any more */
    ConnectionLimiter(int limit, Consumer<Boolean> onCrowding) {
        this.limit = limit;
        this.onCrowding = onCrowding;
    }

    synchronized void admit(AcceptedConnection newcomer) throws InterruptedException {
        while (waiting.size() >= MOST_WAITING || (newcomers.size() >= MOST_NEWCOMERS && !evictNewcomer())) {
            wait(LOOK_MILLIS);
        }
        newcomers.add(newcomer);
    }

    synchronized void take(AcceptedConnection sender) throws InterruptedException {
        if (!newcomers.remove(sender)) {
            return;
        }
        if (!waiting.isEmpty() || senders.size() >= limit) {
            awaitPlace(sender);
        }
        senders.add(sender);
    }

    synchronized void leave(AcceptedConnection connection) {
        newcomers.remove(connection);
        if (senders.remove(connection)) {
            notifyAll();
        }
    }

    synchronized boolean isCrowded() {
        return !waiting.isEmpty();
    }

    private void awaitPlace(AcceptedConnection sender) throws InterruptedException {
        waiting.add(sender);
        try {
            if (waiting.size() == 1) {
                onCrowding.accept(true);
            }
            while (!isNext(sender) || (senders.size() >= limit && !evictIdleSender())) {
                wait(isNext(sender) ? LOOK_MILLIS : 0);
            }
        } finally {
            waiting.remove(sender);
            if (waiting.isEmpty()) {
                onCrowding.accept(false);
            }
            notifyAll();
        }
    }

    private boolean isNext(AcceptedConnection sender) {
        return waiting.iterator().next().equals(sender);
    }

    /** By age, so that sending a byte now and then does not help. */
    private boolean evictNewcomer() {
        return evict(newcomers.stream().filter(each -> each.silence() >= 0).findFirst());
    }

    private boolean evictIdleSender() {
        return evict(senders.stream()
                .max(Comparator.comparingLong(AcceptedConnection::silence))
                .filter(longest -> longest.silence() >= IDLE_NANOS));
    }

    private boolean evict(Optional<AcceptedConnection> chosen) {
        chosen.ifPresent(connection -> {
            leave(connection);
            connection.evict();
        });
        return chosen.isPresent();
    }
}

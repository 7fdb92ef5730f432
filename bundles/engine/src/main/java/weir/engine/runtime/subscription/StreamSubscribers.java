package weir.engine.runtime.subscription;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import weir.api.time.EventTime;

/** The subscriptions of one live stream, as its source needs to know them. Any thread may call it. */
final class StreamSubscribers {
    /** A watermark that only follows the clock wakes them no more often than this. */
    private static final long TICK_NANOS = 20_000_000;

    private final List<StreamSubscription> subscriptions = new CopyOnWriteArrayList<>();
    private long announced = EventTime.BEGINNING;
    private long lastWake = System.nanoTime();

    void add(StreamSubscription subscription) {
        subscriptions.add(subscription);
    }

    void remove(StreamSubscription subscription) {
        subscriptions.remove(subscription);
    }

    /** Onlookers do not count. */
    int readers() {
        int readers = 0;
        for (StreamSubscription subscription : subscriptions) {
            readers += subscription.looksOn() ? 0 : 1;
        }
        return readers;
    }

    /** Whether a reader that goes on has a full backlog, so that the source must wait. */
    boolean isFull() {
        for (StreamSubscription subscription : subscriptions) {
            if (subscription.pushesBack()) {
                return true;
            }
        }
        return false;
    }

    boolean haveNoBacklog() {
        return subscriptions.stream().allMatch(subscription -> subscription.backlogRows() == 0);
    }

    /** Why none of its readers can store its results, or else the empty text. */
    String obstacle() {
        List<String> obstacles = subscriptions.stream()
                .filter(subscription -> !subscription.looksOn())
                .map(StreamSubscription::obstacle)
                .toList();
        return obstacles.isEmpty() || obstacles.contains("") ? "" : obstacles.get(0);
    }

    /** Whether those that go on have had all, given whether the source has nothing more. */
    boolean haveRunOut(boolean sourceIsEmpty) {
        return subscriptions.stream()
                .filter(StreamSubscription::isReading)
                .allMatch(subscription -> sourceIsEmpty && subscription.hasRunOut());
    }

    /** Wakes the others, after one has read for all. Only that one may call it. */
    void announce(StreamSubscription reader, long watermark, boolean onlyTheClock) {
        if (!onlyTheClock || (watermark > announced && System.nanoTime() - lastWake > TICK_NANOS)) {
            announced = watermark;
            lastWake = System.nanoTime();
            for (StreamSubscription subscription : subscriptions) {
                if (!subscription.equals(reader)) {
                    subscription.wake();
                }
            }
        }
    }

    /** Wakes one that will read for all, and a second in case that one is busy. */
    void wakeToRead() {
        int woken = 0;
        for (StreamSubscription subscription : subscriptions) {
            if (subscription.isReading()) {
                subscription.wake();
                if (++woken == 2) {
                    return;
                }
            }
        }
    }

    void wakeAll() {
        subscriptions.forEach(StreamSubscription::wake);
    }
}

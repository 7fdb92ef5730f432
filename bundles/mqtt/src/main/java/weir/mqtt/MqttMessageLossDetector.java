package weir.mqtt;

import org.jspecify.annotations.Nullable;
import weir.api.live.Mailbox;

/**
 * Tells a mailbox where messages may be missing. MQTT has no word for a message that a broker dropped from a full queue, forgot in a
 * crash or gave to another client of the same id, and brokers differ in which end of a queue they drop. So wherever the queue may have
 * overflowed, there is an interruption before every message, until it has been seen empty.
 *
 * <p>A break in the packet ids is one more sign of a loss. Unbroken ids prove nothing, since some brokers number as they send.
 */
final class MqttMessageLossDetector {
    /** The queue that Mosquitto, EMQX and HiveMQ keep for a session by default. */
    private static final int USUAL_QUEUE = 1000;
    /** Packet ids run from 1 to this, and round again. */
    private static final int NUMBERS = 65_535;
    /** After an id has gone back, as on a broker that takes any that is free, breaks mean nothing until so many have come in turn. */
    private static final int COUNTING = 16;

    private static final int NONE = 0;
    private static final String AWAY = "the broker may not have kept every message while the connection was lost";
    private static final String BEHIND = "the stream fell behind, so the broker's queue may have overflowed";

    private boolean started;
    private @Nullable String doubt;
    private long sinceEmpty;
    private int latest = NONE;
    private int inTurn = COUNTING;

    /** Whether there has been a connection. */
    boolean hasStarted() {
        return started;
    }

    void connected(boolean resumed, Mailbox mailbox) {
        if (!started) {
            mailbox.interrupted(0, "messages from before the start may be missing");
        } else if (resumed) {
            mailbox.interrupted(0, AWAY);
        } else {
            latest = NONE;
            mailbox.interrupted(0, "the broker lost the session, and the messages in it");
        }
        started = true;
        sinceEmpty = 0;
        doubt = resumed ? AWAY : null;
        mailbox.behind(0, resumed);
    }

    /** Comes before each message is delivered or passed over. */
    void before(MqttBrokerMessage message, Mailbox mailbox) {
        if (doubt == null && (++sinceEmpty > USUAL_QUEUE || !mailbox.hasRoom())) {
            doubt = BEHIND;
            mailbox.behind(0, true);
        }
        if (doubt != null) {
            mailbox.interrupted(0, doubt);
        }
        if (message.qos() > 0) {
            follow(message, mailbox);
        }
    }

    /** Whether it is worth asking if the broker's queue is empty. */
    boolean awaitsEmptyQueue() {
        return doubt != null || sinceEmpty > USUAL_QUEUE / 10;
    }

    /** The broker has had nothing more to send. */
    void queueWasEmpty(Mailbox mailbox) {
        if (doubt != null) {
            mailbox.interrupted(0, doubt);
            mailbox.behind(0, false);
        }
        doubt = null;
        sinceEmpty = 0;
    }

    private void follow(MqttBrokerMessage message, Mailbox mailbox) {
        if (latest != NONE && message.resent() && Math.floorMod(latest - message.number(), NUMBERS) < NUMBERS / 2) {
            return;
        }
        if (latest == NONE || message.number() == latest % NUMBERS + 1) {
            inTurn = Math.min(COUNTING, inTurn + 1);
        } else {
            if (inTurn == COUNTING) {
                mailbox.interrupted(
                        0,
                        "the broker skipped messages: its queue was full, it crashed, or another client has the same client_id");
            }
            if (inTurn < COUNTING || message.number() <= latest) {
                inTurn = 0;
            }
        }
        latest = message.number();
    }
}

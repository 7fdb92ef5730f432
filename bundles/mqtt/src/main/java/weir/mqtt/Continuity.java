package weir.mqtt;

import weir.api.live.Mailbox;

/**
 * Tells a mailbox where messages may be missing. MQTT has no word for a message that a broker dropped from a full queue, forgot in a
 * crash or gave to another client of the same id. But a broker such as Mosquitto numbers a session's messages in turn, and then each of
 * these shows as a break in the numbers.
 */
final class Continuity {
    /** Numbers run from 1 to this, and round again. */
    private static final int NUMBERS = 65_535;
    /** A new message less than this far behind the latest has an old number again, and has not leapt almost all the way round. */
    private static final int RECENT = 1024;

    private static final int NONE = 0;
    private static final String UNKEPT = "messages of QoS 0 are not kept while the connection is lost";

    private boolean started;
    private boolean sawQosZero;
    private boolean numbersReused;
    private boolean inUnkeptTime;
    private boolean numberedSinceConnecting;
    private int latest = NONE;

    /** Whether there has been a connection. */
    boolean hasStarted() {
        return started;
    }

    void connected(boolean resumed, Mailbox mailbox) {
        // Of an earlier run it is not known whether it had messages of QoS 0.
        inUnkeptTime = resumed && (sawQosZero || !started);
        numberedSinceConnecting = false;
        if (!started) {
            mailbox.interrupted(0, "messages from before the start may be missing");
        } else if (!resumed) {
            latest = NONE;
            mailbox.interrupted(0, "the broker lost the session, and the messages in it");
        } else if (sawQosZero) {
            mailbox.interrupted(0, UNKEPT);
        } else if (numbersReused) {
            mailbox.interrupted(0, "this broker gives no sign of whether it kept every message");
        }
        started = true;
    }

    /** Comes before each message is delivered or passed over. */
    void before(Message message, Mailbox mailbox) {
        // What was not kept lies anywhere among the backlog, which ends with a lull or with a fresh message of QoS 0.
        if (inUnkeptTime) {
            mailbox.interrupted(0, UNKEPT);
        }
        if (message.qos() > 0) {
            follow(message, mailbox);
        } else if (!message.retained()) {
            sawQosZero = true;
            inUnkeptTime = false;
        }
    }

    /** The backlog has been read. */
    void caughtUp(Mailbox mailbox) {
        if (inUnkeptTime) {
            mailbox.interrupted(0, UNKEPT);
        }
        inUnkeptTime = false;
    }

    private void follow(Message message, Mailbox mailbox) {
        int behind = latest == NONE ? NUMBERS : Math.floorMod(latest - message.number(), NUMBERS);
        if (numbersReused || (message.resent() && behind < NUMBERS / 2)) {
            return;
        }
        if (behind < RECENT && numberedSinceConnecting) {
            numbersReused = true;
        } else if (latest != NONE && message.number() != latest % NUMBERS + 1) {
            mailbox.interrupted(
                    0,
                    "the broker skipped messages: its queue was full, it crashed, or another client has the same client_id");
        }
        latest = message.number();
        numberedSinceConnecting = true;
    }
}

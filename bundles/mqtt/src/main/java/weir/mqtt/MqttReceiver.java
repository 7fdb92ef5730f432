package weir.mqtt;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import weir.api.io.Endpoint;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.problem.RunException;

/** Subscribes in a persistent session, and acknowledges a message once the mailbox has secured it. An interrupt ends any of its waits. */
final class MqttReceiver implements Receiver {
    private static final int REFUSED = 0x80;
    private static final int LONGEST_BURST = 256;

    private final Endpoint endpoint;
    private final MqttBrokerAddress broker;
    private final MqttTopicFilters filters;
    private final boolean wantsRetained;
    private final MqttMessageLossDetector detector = new MqttMessageLossDetector();
    private long position;

    MqttReceiver(Endpoint endpoint) {
        this.endpoint = endpoint;
        broker = new MqttBrokerAddress(endpoint);
        filters = MqttTopicFilters.of(endpoint.options());
        wantsRetained = endpoint.options().flag(MqttTransport.RETAINED);
    }

    @Override
    public void receive(Mailbox mailbox) throws IOException, InterruptedException {
        String clientId = broker.text(MqttTransport.CLIENT_ID).orElseGet(this::stableId);
        try (MqttConnection connection = MqttConnection.open(broker, endpoint.name(), clientId, true)) {
            boolean takesRetained = wantsRetained && !(detector.hasStarted() && connection.isResumed());
            detector.connected(connection.isResumed(), mailbox);
            Future<int[]> subscription = connection.subscribe(filters.all());
            boolean subscribed = false;
            var probe = new MqttEmptyQueueProbe(connection);
            while (true) {
                MqttBrokerMessage message = connection.poll();
                probe.polled(message == null ? 0 : takeBurst(message, connection, takesRetained, mailbox));
                if (subscribed && detector.awaitsEmptyQueue() && probe.findsEmpty()) {
                    detector.queueWasEmpty(mailbox);
                }
                if (!subscribed && subscription.isDone()) {
                    check(connection.await(subscription));
                    subscribed = true;
                    mailbox.connected();
                }
            }
        }
    }

    @Override
    public Recovery recovery() {
        return Recovery.ACKNOWLEDGEMENT;
    }

    /** One write to disk serves all that are at hand, since a broker sends only a few ahead of their acknowledgements. It gives their number. */
    private int takeBurst(MqttBrokerMessage first, MqttConnection connection, boolean takesRetained, Mailbox mailbox)
            throws IOException, InterruptedException {
        var taken = new ArrayList<MqttBrokerMessage>();
        for (MqttBrokerMessage message = first;
                message != null;
                message = taken.size() < LONGEST_BURST && mailbox.hasRoom() ? connection.atHand() : null) {
            take(message, takesRetained, mailbox);
            taken.add(message);
        }
        mailbox.secure();
        for (MqttBrokerMessage message : taken) {
            connection.acknowledge(message);
        }
        return taken.size();
    }

    private void take(MqttBrokerMessage message, boolean takesRetained, Mailbox mailbox) throws InterruptedException {
        detector.before(message, mailbox);
        if (!filters.mayMatch(message.topic())) {
            endpoint.warnings()
                    .warn(
                            "messages of former subscriptions of " + endpoint.name(),
                            endpoint.name()
                                    + " passed over a message that matches none of its filters: its session has an older"
                                    + " subscription; another client_id starts a new one");
        } else if (!message.retained() || takesRetained) {
            mailbox.deliver(
                    message.payload(), new Envelope(message.topic(), 0, ++position, Map.of("topic", message.topic())));
            if (message.retained()) {
                mailbox.interrupted(0, "only the last message of a topic is retained");
            }
        }
    }

    private void check(int[] granted) {
        for (int index = 0; index < filters.all().size(); index++) {
            String filter = filters.all().get(index);
            if (index >= granted.length || granted[index] == REFUSED) {
                throw new RunException(endpoint.name() + ": " + broker + " refused the subscription to '" + filter
                        + "'; check what it lets this user read");
            }
            if (granted[index] == 0) {
                endpoint.warnings()
                        .warn(
                                "subscriptions of " + endpoint.name(),
                                endpoint.name() + ": " + broker + " grants only QoS 0 for '" + filter
                                        + "', so messages can be lost");
            }
        }
    }

    /** Other filters give another session, so that no old subscription lingers. */
    private String stableId() {
        String identity = String.join(
                "\n",
                endpoint.folder().toAbsolutePath().normalize().toString(),
                endpoint.name().toLowerCase(Locale.ROOT),
                broker.text(MqttTransport.USERNAME).orElse(""),
                filters.all().stream().sorted().collect(Collectors.joining("\n")));
        return MqttConnection.clientId(UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8)));
    }
}

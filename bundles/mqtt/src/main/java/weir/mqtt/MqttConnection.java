package weir.mqtt;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.paho.client.mqttv3.IMqttActionListener;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.IMqttToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttCallback;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.jspecify.annotations.Nullable;

/** One connection to a broker, at QoS 1. Once lost, it stays lost. One thread uses it. */
final class MqttConnection implements Closeable {
    /** Paho wants an address, but is handed a connection that stands. */
    private static final String UNUSED_ADDRESS = "tcp://127.0.0.1";

    /** A filter that no stream has, since commas part a stream's filters. */
    private static final String NO_FILTER = "weir,none";

    private static final int QOS = 1;
    private static final int KEEP_ALIVE_SECONDS = 30;
    private static final int MOST_IN_FLIGHT = 65_535;
    private static final int MOST_WAITING = 256;
    private static final long POLL_MILLIS = 50;
    private static final long FAREWELL_MILLIS = 500;

    private final MqttBrokerAddress broker;
    private final PahoNetworkModule module;
    private final MqttAsyncClient client;
    private final BlockingQueue<MqttBrokerMessage> arrived = new ArrayBlockingQueue<>(MOST_WAITING);
    private volatile @Nullable Throwable loss;
    private boolean resumed;

    @FunctionalInterface
    private interface BrokerRequest {
        void send(IMqttActionListener listener) throws MqttException;
    }

    private MqttConnection(MqttBrokerAddress broker, PahoNetworkModule module, String clientId) throws MqttException {
        this.broker = broker;
        this.module = module;
        client = new MqttAsyncClient(UNUSED_ADDRESS, clientId, new MemoryPersistence());
    }

    /**
     * @param name the stream or sink, for errors
     * @param persistent whether the broker is to keep the session between connections
     */
    static MqttConnection open(MqttBrokerAddress broker, String name, String clientId, boolean persistent)
            throws IOException, InterruptedException {
        PahoNetworkModule module;
        try {
            module = broker.dial();
        } catch (IOException failure) {
            MqttErrorMessages.throwIfFinal(failure, broker, name);
            throw new IOException("cannot reach " + broker + ": " + MqttErrorMessages.reason(failure), failure);
        }
        boolean connected = false;
        try {
            var connection = new MqttConnection(broker, module, clientId);
            connection.connect(persistent);
            connected = true;
            return connection;
        } catch (MqttException | ExecutionException | TimeoutException failure) {
            MqttErrorMessages.throwIfFinal(failure, broker, name);
            throw new IOException(
                    broker + " did not accept the connection: " + MqttErrorMessages.reason(failure)
                            + (broker.isSecure() ? "" : " (if that port is for TLS, use ssl://)"),
                    failure);
        } finally {
            if (!connected) {
                module.close();
            }
        }
    }

    /** An id that every broker must accept: no more than 23 letters and digits. */
    static String clientId(UUID seed) {
        return "weir" + Long.toHexString(seed.getMostSignificantBits() ^ seed.getLeastSignificantBits());
    }

    /** Whether the broker still had the session. */
    boolean isResumed() {
        return resumed;
    }

    boolean isLost() {
        return loss != null;
    }

    /** Gives what was granted for each filter. Messages may come first, and hold up the answer until they are taken. */
    Future<int[]> subscribe(List<String> filters) {
        var levels = new int[filters.size()];
        Arrays.fill(levels, QOS);
        return ask(listener -> client.subscribe(filters.toArray(String[]::new), levels, null, listener))
                .thenApply(IMqttToken::getGrantedQos);
    }

    /**
     * Asks the broker something that changes nothing, behind the acknowledgements so far.
     *
     * @return how many messages this connection had brought when the answer came, or -1 if it failed
     */
    CompletableFuture<Long> roundTrip() {
        return ask(listener -> client.unsubscribe(NO_FILTER, null, listener))
                .handle((answer, failure) -> failure == null ? module.packets().messagesBeforeUnsuback() : -1);
    }

    /** It is done when the broker has acknowledged the message. */
    Future<?> publish(String topic, byte[] payload) {
        return ask(listener -> client.publish(topic, payload, QOS, false, null, listener));
    }

    <T> T await(Future<T> answer) throws IOException, InterruptedException {
        while (true) {
            try {
                return answer.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException failure) {
                throw lost(failure);
            } catch (TimeoutException notYet) {
                throwIfLost();
            }
        }
    }

    /** The next message, or null if none comes in a moment. A loss is told only after all that came before it. */
    @Nullable
    MqttBrokerMessage poll() throws IOException, InterruptedException {
        MqttBrokerMessage message = arrived.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (message == null) {
            throwIfLost();
        }
        return message;
    }

    /** The next message, if it has come already. */
    @Nullable
    MqttBrokerMessage atHand() {
        return arrived.poll();
    }

    void acknowledge(MqttBrokerMessage message) throws IOException {
        try {
            client.messageArrivedComplete(message.number(), message.qos());
        } catch (MqttException failure) {
            throw lost(failure);
        }
    }

    /** The farewell goes out behind the last acknowledgements. Paho's threads end when the wire is closed. */
    @Override
    public void close() throws IOException {
        boolean interrupted = Thread.interrupted();
        try (module) {
            client.disconnect(0).waitForCompletion(FAREWELL_MILLIS);
        } catch (MqttException alreadyLost) {
            // The broker sends again what was not acknowledged.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void connect(boolean persistent) throws InterruptedException, ExecutionException, TimeoutException {
        var options = new MqttConnectOptions();
        options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1_1);
        options.setCleanSession(!persistent);
        options.setKeepAliveInterval(KEEP_ALIVE_SECONDS);
        options.setMaxInflight(MOST_IN_FLIGHT);
        options.setSocketFactory(module.asFactory());
        broker.text(MqttTransport.USERNAME).ifPresent(options::setUserName);
        broker.text(MqttTransport.PASSWORD).map(String::toCharArray).ifPresent(options::setPassword);
        client.setManualAcks(true);
        client.setCallback(new ConnectionCallback());
        resumed = ask(listener -> client.connect(options, null, listener))
                .get(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
                .getSessionPresent();
    }

    private static CompletableFuture<IMqttToken> ask(BrokerRequest request) {
        var answer = new CompletableFuture<IMqttToken>();
        try {
            request.send(new IMqttActionListener() {
                @Override
                public void onSuccess(IMqttToken token) {
                    answer.complete(token);
                }

                @Override
                public void onFailure(IMqttToken token, Throwable failure) {
                    answer.completeExceptionally(failure);
                }
            });
        } catch (MqttException failure) {
            answer.completeExceptionally(failure);
        }
        return answer;
    }

    private void throwIfLost() throws IOException {
        Throwable cause = loss;
        if (cause != null) {
            throw lost(cause);
        }
    }

    private IOException lost(Throwable cause) {
        return new IOException("lost " + broker + ": " + MqttErrorMessages.reason(cause), cause);
    }

    private final class ConnectionCallback implements MqttCallback {
        @Override
        public void messageArrived(String ticket, MqttMessage sent) throws InterruptedException {
            var message = new MqttBrokerMessage(
                    module.packets().redeem(ticket),
                    sent.getPayload(),
                    sent.getQos(),
                    sent.getId(),
                    sent.isRetained(),
                    sent.isDuplicate());
            boolean taken = false;
            while (!taken && !module.isClosed()) {
                taken = arrived.offer(message, POLL_MILLIS, TimeUnit.MILLISECONDS);
            }
        }

        @Override
        public void connectionLost(Throwable cause) {
            loss = cause;
        }

        @Override
        public void deliveryComplete(IMqttDeliveryToken token) {}
    }
}

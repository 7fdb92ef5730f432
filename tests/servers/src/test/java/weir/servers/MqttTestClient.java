package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** An MQTT client that shares no code with the one under test. Each call waits for the broker's answer. */
final class MqttTestClient implements AutoCloseable {
    private static final int CONNECT = 0x10;
    private static final int PUBLISH = 0x30;
    private static final int PUBACK = 0x40;
    private static final int SUBSCRIBE = 0x82;
    private static final int PING = 0xc0;
    private static final int QOS_1 = 2;
    private static final int RETAIN = 1;
    private static final byte[] NUMBER = {0, 1};

    private final Socket socket;
    private final DataInputStream in;

    MqttTestClient(MosquittoServer broker) throws IOException {
        this(broker, "");
    }

    /** With an id, its session persists. */
    MqttTestClient(MosquittoServer broker, String id) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), broker.port());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(90_000);
        in = new DataInputStream(socket.getInputStream());
        send(CONNECT, text("MQTT"), new byte[] {4, (byte) (id.isEmpty() ? 2 : 0), 0, 0}, text(id));
        assertThat(packet().get(1)).as("the answer to CONNECT").isZero();
    }

    void publish(String topic, String payload) throws IOException {
        send(PUBLISH | QOS_1, text(topic), NUMBER, payload.getBytes(StandardCharsets.UTF_8));
        packet();
    }

    void retain(String topic, String payload) throws IOException {
        send(PUBLISH | QOS_1 | RETAIN, text(topic), NUMBER, payload.getBytes(StandardCharsets.UTF_8));
        packet();
    }

    void publishAtQosZero(String topic, String payload) throws IOException {
        send(PUBLISH, text(topic), payload.getBytes(StandardCharsets.UTF_8));
        send(PING);
        packet();
    }

    void subscribe(String filter) throws IOException {
        send(SUBSCRIBE, NUMBER, text(filter), new byte[] {1});
        packet();
    }

    /** The topic and the payload of the next message, which must be of QoS 1. */
    String receive() throws IOException {
        ByteBuffer packet = packet();
        var topic = new byte[packet.getShort()];
        var number = new byte[2];
        packet.get(topic).get(number);
        send(PUBACK, number);
        return new String(topic, StandardCharsets.UTF_8) + " "
                + StandardCharsets.UTF_8.decode(packet).toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void send(int header, byte[]... parts) throws IOException {
        var bytes = new ByteArrayOutputStream();
        bytes.write(header);
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        for (; length > 127; length /= 128) {
            bytes.write(128 + length % 128);
        }
        bytes.write(length);
        Stream.of(parts).forEach(bytes::writeBytes);
        bytes.writeTo(socket.getOutputStream());
    }

    private ByteBuffer packet() throws IOException {
        in.skipNBytes(1);
        int length = 0;
        for (int weight = 1, digit = 128; digit > 127; weight *= 128) {
            digit = in.readUnsignedByte();
            length += digit % 128 * weight;
        }
        return ByteBuffer.wrap(in.readNBytes(length));
    }

    private static byte[] text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(2 + bytes.length)
                .putShort((short) bytes.length)
                .put(bytes)
                .array();
    }
}

package weir.mqtt;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The packets that a broker sends, with a ticket in the place of each message's topic. Paho's reader dies of a valid topic that holds
 * an emoji, say, and the session would bring that message back at every connection.
 */
final class MqttTopicMaskingStream {
    private static final int CONNACK = 2;
    private static final int PUBLISH = 3;
    private static final int UNSUBACK = 11;
    private static final int DIGIT_BITS = 7;
    private static final int DIGIT = 0x7f;
    private static final int MORE = 0x80;
    private static final int MOST_DIGITS = 4;

    private final DataInputStream in;
    private final Map<String, String> topics = new ConcurrentHashMap<>();
    private ByteArrayInputStream packet = new ByteArrayInputStream(new byte[0]);
    private long count;
    private long messages;
    private volatile long messagesBeforeUnsuback;

    MqttTopicMaskingStream(InputStream in) {
        this.in = new DataInputStream(in);
    }

    /** What is left of the packet at hand, or else the next. */
    InputStream current() throws IOException {
        if (packet.available() == 0) {
            packet = new ByteArrayInputStream(next());
        }
        return packet;
    }

    /** The topic behind a ticket. Any thread may ask, once. */
    String redeem(String ticket) {
        return Objects.requireNonNull(topics.remove(ticket));
    }

    /** How many messages came ahead of the latest UNSUBACK. Paho tells of answers and messages in no fixed order. */
    long messagesBeforeUnsuback() {
        return messagesBeforeUnsuback;
    }

    private byte[] next() throws IOException {
        int header = in.readUnsignedByte();
        int type = header >> 4;
        if (count++ == 0 && type != CONNACK) {
            throw notMqtt();
        }
        int length = readLength();
        var ticket = new ByteArrayOutputStream();
        if (type == UNSUBACK) {
            messagesBeforeUnsuback = messages;
        } else if (type == PUBLISH) {
            messages++;
            byte[] topic = read(in.readUnsignedShort());
            length -= Short.BYTES + topic.length;
            topics.put(Long.toString(count), new String(topic, StandardCharsets.UTF_8));
            new DataOutputStream(ticket).writeUTF(Long.toString(count));
        }
        byte[] rest = read(length);
        var bytes = new ByteArrayOutputStream(1 + MOST_DIGITS + ticket.size() + rest.length);
        bytes.write(header);
        int left = ticket.size() + rest.length;
        for (; left > DIGIT; left >>= DIGIT_BITS) {
            bytes.write((left & DIGIT) | MORE);
        }
        bytes.write(left);
        ticket.writeTo(bytes);
        bytes.write(rest);
        return bytes.toByteArray();
    }

    private int readLength() throws IOException {
        int length = 0;
        for (int place = 0; place < MOST_DIGITS; place++) {
            int digit = in.readUnsignedByte();
            length |= (digit & DIGIT) << (DIGIT_BITS * place);
            if (digit < MORE) {
                return length;
            }
        }
        throw notMqtt();
    }

    private byte[] read(int length) throws IOException {
        if (length < 0) {
            throw notMqtt();
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private static IOException notMqtt() {
        return new IOException("what it sends is not MQTT");
    }
}

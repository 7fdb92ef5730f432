package weir.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;

/** A broker for one subscriber, which gives each message the packet id that a test says, and has one in flight at a time. */
final class ScriptedMqttBroker implements AutoCloseable {
    private static final int CONNECT = 1;
    private static final int PUBACK = 4;
    private static final int SUBSCRIBE = 8;
    private static final int UNSUBSCRIBE = 10;

    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Queue<byte[]> queue = new ArrayDeque<>();
    private Socket client;
    private boolean hasSession;
    private boolean inFlight;

    ScriptedMqttBroker() throws IOException {
        var thread = new Thread(this::serve, "scripted-broker");
        thread.setDaemon(true);
        thread.start();
    }

    String options() {
        return "transport = 'mqtt', topic = 'n', url = 'tcp://127.0.0.1:" + door.getLocalPort() + "'";
    }

    /** Queues the rows from one number up to another, under packet ids that count from a third. */
    synchronized void publish(int from, int until, int firstId) throws IOException {
        for (int n = from; n < until; n++) {
            byte[] row = ("{\"n\":" + n + "}").getBytes(UTF_8);
            queue.add(ByteBuffer.allocate(7 + row.length)
                    .put(new byte[] {0x32, (byte) (5 + row.length), 0, 1, 'n'})
                    .putShort((short) (firstId + n - from))
                    .put(row)
                    .array());
        }
        sendNext();
    }

    synchronized boolean isEmpty() {
        return queue.isEmpty();
    }

    synchronized void hangUp() throws IOException {
        client.close();
        client = null;
    }

    @Override
    public void close() throws IOException {
        door.close();
    }

    private void serve() {
        while (!door.isClosed()) {
            try (Socket socket = door.accept()) {
                socket.setTcpNoDelay(true);
                var in = new DataInputStream(socket.getInputStream());
                while (true) {
                    // No packet of the subscriber's is longer than one byte can say.
                    answer(socket, in.readUnsignedByte() >> 4, in.readNBytes(in.readUnsignedByte()));
                }
            } catch (IOException hungUp) {
                // It waits for the next connection.
            }
        }
    }

    private synchronized void answer(Socket socket, int type, byte[] body) throws IOException {
        switch (type) {
            case CONNECT -> {
                socket.getOutputStream().write(new byte[] {0x20, 2, (byte) (hasSession ? 1 : 0), 0});
                client = socket;
                hasSession = true;
                inFlight = false;
            }
            case SUBSCRIBE -> socket.getOutputStream().write(new byte[] {(byte) 0x90, 3, body[0], body[1], 1});
            case UNSUBSCRIBE -> socket.getOutputStream().write(new byte[] {(byte) 0xb0, 2, body[0], body[1]});
            case PUBACK -> {
                queue.remove();
                inFlight = false;
            }
            default -> {}
        }
        sendNext();
    }

    private void sendNext() throws IOException {
        if (client != null && !inFlight && !queue.isEmpty()) {
            inFlight = true;
            client.getOutputStream().write(queue.peek());
        }
    }
}

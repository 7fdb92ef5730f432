package weir.kafka.tests;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;

/** The network between a client and the broker. It can break each connection on which one kind of request is made. */
final class FaultyProxy implements AutoCloseable {
    enum LostPart {
        REQUEST,
        ANSWER
    }

    private record ProxyFault(ApiKeys request, LostPart lost) {
        boolean strikes(byte[] frame) {
            return request == null || ByteBuffer.wrap(frame).getShort(Integer.BYTES) == request.id;
        }
    }

    private final ServerSocket listener;
    private final int brokerPort;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger losses = new AtomicInteger();
    private volatile ProxyFault fault;
    private volatile Map<Uuid, Uuid> disguises = Map.of();

    FaultyProxy(ServerSocket listener, int brokerPort) {
        this.listener = listener;
        this.brokerPort = brokerPort;
        threads.execute(this::accept);
    }

    String address() {
        return EmbeddedKafka.addressOf(listener);
    }

    void lose(ApiKeys request, LostPart lost) {
        losses.set(0);
        fault = new ProxyFault(request, lost);
    }

    /** Lets nothing through. */
    void cut() {
        lose(null, LostPart.REQUEST);
    }

    /** Has clients see a topic under another id. */
    void disguise(Uuid real, Uuid shown) {
        disguises = Map.of(real, shown);
    }

    int losses() {
        return losses.get();
    }

    void mend() {
        fault = null;
        disguises = Map.of();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                threads.execute(() -> carryRequests(client));
            }
        } catch (IOException closed) {
            // The tests are over.
        }
    }

    private void carryRequests(Socket client) {
        try (client;
                var broker = new Socket(listener.getInetAddress(), brokerPort)) {
            var doomed = new AtomicBoolean();
            threads.execute(() -> carryAnswers(broker, client, doomed));
            while (true) {
                byte[] request = frameFrom(client);
                ProxyFault now = fault;
                if (now != null && now.strikes(request)) {
                    losses.incrementAndGet();
                    if (now.lost == LostPart.REQUEST) {
                        return;
                    }
                    doomed.set(true);
                }
                disguises.forEach((real, shown) -> replace(request, shown, real));
                broker.getOutputStream().write(request);
            }
        } catch (IOException hungUp) {
            // Closing both sockets passes that on.
        }
    }

    private void carryAnswers(Socket broker, Socket client, AtomicBoolean doomed) {
        try (client) {
            for (byte[] answer = frameFrom(broker); !doomed.get(); answer = frameFrom(broker)) {
                byte[] frame = answer;
                disguises.forEach((real, shown) -> replace(frame, real, shown));
                client.getOutputStream().write(frame);
            }
        } catch (IOException hungUp) {
            // Closing the client's socket passes that on.
        }
    }

    private static void replace(byte[] frame, Uuid from, Uuid to) {
        ByteBuffer bytes = ByteBuffer.wrap(frame);
        for (int at = 0; at + 2 * Long.BYTES <= frame.length; at++) {
            if (bytes.getLong(at) == from.getMostSignificantBits()
                    && bytes.getLong(at + Long.BYTES) == from.getLeastSignificantBits()) {
                bytes.putLong(at, to.getMostSignificantBits()).putLong(at + Long.BYTES, to.getLeastSignificantBits());
            }
        }
    }

    private static byte[] frameFrom(Socket socket) throws IOException {
        var in = new DataInputStream(socket.getInputStream());
        int size = in.readInt();
        byte[] frame = ByteBuffer.allocate(Integer.BYTES + size).putInt(size).array();
        in.readFully(frame, Integer.BYTES, size);
        return frame;
    }
}

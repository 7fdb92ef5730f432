package weir.network.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Sink;
import weir.network.socket.HostAndPort;

/** Writes rows to a connection as they come. Each connection is a text of its own, so a header is written again. */
final class TcpSink implements Sink {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int ROWS_AT_ONCE = 1024;
    private static final int IGNORED_AT_ONCE = 8 << 10;
    private static final int MOST_IGNORED = 16 << 20;

    private final Endpoint endpoint;
    private final Schema schema;
    private final HostAndPort address;
    private final Format format;
    private @Nullable TcpConnection connection;

    /** A channel, so that the interrupt that stops a query also ends a write that is stuck. */
    private record TcpConnection(SocketChannel channel, Encoder encoder) {}

    TcpSink(Endpoint endpoint, Schema schema) {
        this.endpoint = endpoint;
        this.schema = schema;
        address = HostAndPort.of(endpoint.options());
        format = endpoint.format(TcpTransport.CONTENT);
        format.encoder(endpoint, schema, OutputStream.nullOutputStream());
    }

    @Override
    public void open() {}

    @Override
    public void write(Batch rows) throws IOException {
        endpoint.persist(() -> send(rows));
    }

    @Override
    public OptionalInt rowsPerRequest() {
        return OptionalInt.of(ROWS_AT_ONCE);
    }

    @Override
    public byte[] prepare() {
        return new byte[0];
    }

    @Override
    public void commit(byte[] prepared) {}

    @Override
    public void close() throws IOException {
        TcpConnection open = connection;
        connection = null;
        if (open == null) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try (SocketChannel channel = open.channel) {
            if (isHeard(channel)) {
                // Whatever ending the format has is short, and must not wait for a peer that has stopped reading.
                channel.configureBlocking(false);
                open.encoder.finish();
            }
        } catch (IOException lost) {
            endpoint.warnings().warn("connections of " + endpoint.name(), endpoint.name() + ": " + loss(lost));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void send(Batch rows) throws IOException {
        TcpConnection open = connection == null ? connect() : connection;
        connection = open;
        try {
            if (!isHeard(open.channel)) {
                throw new EOFException("the other side closed it");
            }
            open.encoder.write(rows);
            open.encoder.flush();
        } catch (IOException lost) {
            connection = null;
            open.channel.close();
            throw new IOException(loss(lost), lost);
        }
    }

    private String loss(IOException cause) {
        return "the connection to " + address + " was lost, and perhaps the last rows with it: " + cause.getMessage();
    }

    private TcpConnection connect() throws IOException {
        SocketChannel channel = SocketChannel.open();
        try {
            channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true)
                    .setOption(StandardSocketOptions.TCP_NODELAY, true);
            channel.socket().connect(address.resolve(), CONNECT_MILLIS);
        } catch (IOException failure) {
            channel.close();
            throw new IOException("cannot connect to " + address + ": " + failure.getMessage(), failure);
        }
        return new TcpConnection(channel, format.encoder(endpoint, schema, new ChannelOutput(channel)));
    }

    /**
     * Whether the peer has not closed. The first write after it has would seem to succeed. This also takes what the peer has sent, since
     * closing with that unread would reset the connection.
     */
    private static boolean isHeard(SocketChannel channel) throws IOException {
        var ignored = ByteBuffer.allocate(IGNORED_AT_ONCE);
        channel.configureBlocking(false);
        int count = channel.read(ignored);
        for (int total = count; count > 0 && total < MOST_IGNORED; total += count) {
            count = channel.read(ignored.clear());
        }
        channel.configureBlocking(true);
        return count >= 0;
    }

    private static final class ChannelOutput extends OutputStream {
        private final SocketChannel channel;

        ChannelOutput(SocketChannel channel) {
            this.channel = channel;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length);
            while (rest.hasRemaining()) {
                if (channel.write(rest) == 0) {
                    throw new IOException("the other side has stopped reading");
                }
            }
        }
    }
}

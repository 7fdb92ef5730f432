package weir.network.socket;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import weir.api.io.Endpoint;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;

/** Listens, and serves each connection on a thread of its own. {@link ConnectionLimiter} bounds how many. */
public final class SocketServer implements Receiver {
    public static final Parameter MAX_CONNECTIONS = Parameter.withDefault(
            "max_connections", Parameter.Kind.INTEGER, "256", "how many senders a stream serves at once");

    /** The metadata that holds the sender's address. */
    public static final String SENDER = "sender";

    private static final int MOST_CONNECTIONS = 10_000;
    private static final int BACKLOG = 1024;

    private final String name;
    private final Warnings warnings;
    private final HostAndPort address;
    private final int limit;
    private final Protocol protocol;

    private final Map<Socket, Thread> connections = new ConcurrentHashMap<>();
    private volatile @Nullable ServerSocket listening;
    private volatile boolean closed;

    /** What is spoken on a connection. */
    public interface Protocol {
        /** Is told once where the server listens. */
        default void listening(InetAddress address) {}

        /** What its senders can count on after a crash. */
        default Recovery recovery() {
            return Recovery.NONE;
        }

        /**
         * Serves a connection to its end, and reports what it may have lost. The server closes it.
         */
        void serve(AcceptedConnection connection, Mailbox mailbox) throws InterruptedException;
    }

    public SocketServer(Endpoint endpoint, Protocol protocol) {
        this.protocol = protocol;
        name = endpoint.name();
        warnings = endpoint.warnings();
        address = HostAndPort.of(endpoint.options());
        limit = NetworkOptionChecks.between(endpoint.options(), MAX_CONNECTIONS, 1, MOST_CONNECTIONS);
    }

    @Override
    public void receive(Mailbox mailbox) throws IOException, InterruptedException {
        try (var server = new ServerSocket()) {
            listening = server;
            if (closed) {
                return;
            }
            bind(server);
            mailbox.interrupted(
                    0, "what was sent to " + address + " before " + name + " listened there was not received");
            mailbox.connected();
            var limiter = new ConnectionLimiter(limit, crowded -> noteCrowding(crowded, mailbox));
            while (!closed) {
                admit(server.accept(), limiter, mailbox);
            }
        } finally {
            connections.forEach((socket, thread) -> {
                abandon(socket);
                thread.interrupt();
            });
        }
    }

    @Override
    public Recovery recovery() {
        return protocol.recovery();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        ServerSocket server = listening;
        if (server != null) {
            server.close();
        }
    }

    /** Ends a connection with a reset, which tells the sender that not all was read. */
    public static void abandon(Socket socket) {
        try (socket) {
            socket.setSoLinger(true, 0);
        } catch (IOException closedAlready) {
            // That is all that was wanted.
        }
    }

    private void bind(ServerSocket server) throws IOException {
        try {
            server.bind(address.resolve(), BACKLOG);
        } catch (BindException | UnknownHostException failure) {
            throw new RunException(
                    name + " cannot listen on " + address + ": " + failure.getMessage()
                            + "; choose another host or port",
                    failure);
        }
        protocol.listening(server.getInetAddress());
    }

    private void noteCrowding(boolean crowded, Mailbox mailbox) {
        if (crowded) {
            warnings.warn(
                    "senders waiting for " + name,
                    name + " has " + limit
                            + " senders, so another must wait until one ends or is idle; raise max_connections");
        }
        mailbox.behind(0, crowded);
    }

    private void admit(Socket socket, ConnectionLimiter limiter, Mailbox mailbox) throws InterruptedException {
        var connection = new AcceptedConnection(socket, limiter);
        var thread = new Thread(() -> serve(connection, limiter, mailbox), "weir-connection-" + name);
        thread.setDaemon(true);
        connections.put(socket, thread);
        limiter.admit(connection);
        thread.start();
    }

    private void serve(AcceptedConnection connection, ConnectionLimiter limiter, Mailbox mailbox) {
        Socket socket = connection.socket();
        try (socket) {
            socket.setKeepAlive(true);
            socket.setTcpNoDelay(true);
            protocol.serve(connection, mailbox);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (IOException | RuntimeException | VirtualMachineError failure) {
            mailbox.interrupted(0, "a connection to " + name + " failed: " + failure);
        } finally {
            connections.remove(socket);
            limiter.leave(connection);
        }
    }
}

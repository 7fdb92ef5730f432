package weir.network.socket;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;

/** An accepted connection. Its own thread reads it, and any may ask how long it has been silent, or evict it. */
public final class AcceptedConnection {
    private final Socket socket;
    private final ConnectionLimiter limiter;
    private volatile long silentSince;
    private volatile boolean reading;
    private volatile boolean evicted;

    AcceptedConnection(Socket socket, ConnectionLimiter limiter) {
        this.socket = socket;
        this.limiter = limiter;
    }

    /** Read from {@link #input}, not from this. */
    public Socket socket() {
        return socket;
    }

    public String sender() {
        return socket.getInetAddress().getHostAddress();
    }

    public InputStream input() throws IOException {
        return new FilterInputStream(socket.getInputStream()) {
            @Override
            public int read() throws IOException {
                var single = new byte[1];
                return read(single, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(single[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                silentSince = System.nanoTime();
                reading = true;
                try {
                    return in.read(into, offset, length);
                } catch (SocketException closed) {
                    throw evicted ? new SocketException("it was idle, and another sender needed its place") : closed;
                } finally {
                    reading = false;
                }
            }
        };
    }

    /** Waits for a place among {@code max_connections}, unless it has one. Call it once the peer has shown itself a sender. */
    public void takePlace() throws InterruptedException {
        limiter.take(this);
    }

    /** Whether others wait for a place. */
    public boolean isCrowded() {
        return limiter.isCrowded();
    }

    /** How long it has waited for its peer's next byte, in nanoseconds; negative if it has work to do. */
    long silence() {
        try {
            return reading && socket.getInputStream().available() == 0 ? System.nanoTime() - silentSince : -1;
        } catch (IOException closed) {
            return -1;
        }
    }

    void evict() {
        evicted = true;
        SocketServer.abandon(socket);
    }
}

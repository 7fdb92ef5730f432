package weir.mqtt;

import java.io.BufferedInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.concurrent.CountDownLatch;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * A connection that stands, in the shape in which Paho takes one. Paho cannot be stopped while it connects by itself, and leaves a
 * thread spinning for good if a read fails before it has begun to write. So reads wait here for the first write.
 */
final class PahoNetworkModule extends Socket {
    private final Socket plain;
    private final CountDownLatch written = new CountDownLatch(1);
    private final OutputStream out;
    private final MqttTopicMaskingStream packets;
    private volatile @Nullable Thread writer;

    /** @param spoken the plain socket, or the TLS on top of it */
    PahoNetworkModule(Socket plain, Socket spoken) throws IOException {
        this.plain = plain;
        out = spoken.getOutputStream();
        packets = new MqttTopicMaskingStream(new BufferedInputStream(spoken.getInputStream()));
    }

    MqttTopicMaskingStream packets() {
        return packets;
    }

    @Override
    public void connect(SocketAddress address, int timeout) {}

    @Override
    public void setSoTimeout(int timeout) {}

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                awaitWrite();
                return packets.current().read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                awaitWrite();
                return length == 0 ? 0 : packets.current().read(into, offset, length);
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                writer = Thread.currentThread();
                try {
                    out.write(bytes, offset, length);
                } catch (IOException lost) {
                    // The reader fails too, and it alone can see a TLS alert that gives the reason.
                } finally {
                    written.countDown();
                }
            }
        };
    }

    /**
     * It closes the plain socket, since closing TLS would wait for a write that is stuck. Paho wakes its writer once to end it, and a
     * writer that is between two packets just then would wait for good. An interrupt cannot be missed.
     */
    @Override
    public synchronized void close() throws IOException {
        Thread last = writer;
        if (last != null) {
            last.interrupt();
        }
        plain.close();
        super.close();
    }

    SocketFactory asFactory() {
        return new SocketFactory() {
            @Override
            public Socket createSocket() {
                return PahoNetworkModule.this;
            }

            @Override
            public Socket createSocket(String host, int port) {
                return PahoNetworkModule.this;
            }

            @Override
            public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
                return PahoNetworkModule.this;
            }

            @Override
            public Socket createSocket(InetAddress host, int port) {
                return PahoNetworkModule.this;
            }

            @Override
            public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
                return PahoNetworkModule.this;
            }
        };
    }

    private void awaitWrite() throws InterruptedIOException {
        try {
            written.await();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("stopped before connecting");
        }
    }
}

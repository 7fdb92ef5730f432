package weir.shell.server;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The connection between a server and an attached shell, as frames: a kind, a length and so many bytes. A thread of its own sends them,
 * since an interrupt of a thread that writes would close the socket.
 */
final class AttachedShellConnection implements Closeable {
    private static final int HEADER = 1 + Integer.BYTES;
    private static final int LONGEST = 1 << 22;
    private static final int MOST_WAITING = 1024;
    private static final long PATIENCE_MILLIS = 100;

    /** The first four go to the server, and the others to the shell. */
    enum FrameKind {
        ARGUMENTS,
        INPUT,
        END_OF_INPUT,
        SIZE,
        OUTPUT,
        ERROR,
        STATUS
    }

    record Frame(FrameKind kind, byte[] bytes) {
        Frame(FrameKind kind, String text) {
            this(kind, text.getBytes(StandardCharsets.UTF_8));
        }

        String text() {
            return new String(bytes, StandardCharsets.UTF_8);
        }
    }

    private final SocketChannel socket;
    private final BlockingQueue<Frame> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final Thread sender = new Thread(this::sendAll, "weir-line");

    AttachedShellConnection(SocketChannel socket) {
        this.socket = socket;
        sender.setDaemon(true);
        sender.start();
    }

    /** The next frame, or null once the other side has gone. */
    @Nullable
    Frame receive() {
        try {
            ByteBuffer header = read(HEADER);
            int kind = header.get();
            int length = header.getInt();
            boolean valid = kind >= 0 && kind < FrameKind.values().length && length >= 0 && length <= LONGEST;
            return valid ? new Frame(FrameKind.values()[kind], read(length).array()) : null;
        } catch (IOException gone) {
            return null;
        }
    }

    /** Waits for room, whatever interrupts come. A frame for a side that has gone is lost. */
    void send(Frame frame) {
        boolean interrupted = Thread.interrupted();
        for (boolean sent = false; !sent && sender.isAlive(); ) {
            try {
                sent = waiting.offer(frame, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException again) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Sends a frame unless the other side is behind. */
    void sendIfRoom(Frame frame) {
        var unused = waiting.offer(frame);
    }

    OutputStream stream(FrameKind kind) {
        return new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                for (int from = offset; from < offset + length; from += LONGEST) {
                    send(new Frame(kind, Arrays.copyOfRange(bytes, from, Math.min(offset + length, from + LONGEST))));
                }
            }
        };
    }

    @Override
    public void close() throws IOException {
        sender.interrupt();
        socket.close();
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (socket.read(bytes) < 0) {
                throw new EOFException();
            }
        }
        return bytes.flip();
    }

    @SuppressWarnings("EnumOrdinal") // Both ends are this very class.
    private void sendAll() {
        try {
            while (true) {
                Frame frame = waiting.take();
                ByteBuffer bytes = ByteBuffer.allocate(HEADER + frame.bytes.length)
                        .put((byte) frame.kind.ordinal())
                        .putInt(frame.bytes.length)
                        .put(frame.bytes)
                        .flip();
                while (bytes.hasRemaining()) {
                    socket.write(bytes);
                }
            }
        } catch (IOException | InterruptedException gone) {
            waiting.clear();
        }
    }
}

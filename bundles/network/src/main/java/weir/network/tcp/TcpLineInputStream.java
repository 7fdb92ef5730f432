package weir.network.tcp;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import weir.api.problem.RunException;

/**
 * The bytes of a connection. They end well only after a line break, since a sender that is killed closes its connection just as one that
 * has finished does. It never says that bytes are available: a decoder would read on with whole records in hand, and lose them if that
 * failed.
 */
final class TcpLineInputStream extends InputStream {
    /** A web page can make a browser send these to any port, and lines of its choice after them. */
    private static final List<String> REQUESTS = List.of("POST /", "GET /", "HEAD /", "PUT /", "OPTIONS /");

    private static final int LONGEST_REQUEST = 16;
    private static final int MOST_QUOTED = 200;

    private final PushbackInputStream in;
    private final byte[] fragment = new byte[MOST_QUOTED];
    private int fragmentLength;

    TcpLineInputStream(InputStream in) {
        this.in = new PushbackInputStream(in, LONGEST_REQUEST);
    }

    /** Whether it starts as an HTTP request. It waits for no more bytes than it takes to tell. */
    boolean isHttp() throws IOException {
        var start = new StringBuilder();
        while (REQUESTS.stream().anyMatch(request -> request.startsWith(start.toString()))) {
            if (REQUESTS.contains(start.toString())) {
                return true;
            }
            int next = in.read();
            if (next < 0) {
                break;
            }
            start.append((char) next);
        }
        in.unread(start.toString().getBytes(StandardCharsets.ISO_8859_1));
        return false;
    }

    @Override
    public int read() throws IOException {
        var single = new byte[1];
        return read(single) < 0 ? -1 : Byte.toUnsignedInt(single[0]);
    }

    /** @throws RunException if it ends or breaks within a line. The mailbox makes a dropped row of that */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count;
        try {
            count = in.read(into, offset, length);
        } catch (IOException broken) {
            refuseFragment();
            throw broken;
        }
        if (count < 0) {
            refuseFragment();
        }
        for (int at = offset; at < offset + count; at++) {
            if (into[at] == '\n' || into[at] == '\r') {
                fragmentLength = 0;
            } else if (fragmentLength < MOST_QUOTED && (fragmentLength > 0 || Byte.toUnsignedInt(into[at]) > ' ')) {
                fragment[fragmentLength++] = into[at];
            }
        }
        return count;
    }

    private void refuseFragment() {
        if (fragmentLength > 0) {
            String text = new String(fragment, 0, fragmentLength, StandardCharsets.UTF_8).replaceAll("\\p{Cc}", " ");
            throw new RunException("the connection ended in the middle of a line, after '" + text
                    + "'; end every line with a line break");
        }
    }
}

package weir.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import weir.api.io.Decoder;

/** An input in memory, which may trickle as a pipe does. */
final class InMemoryInput implements Decoder.Input {
    private final byte[] bytes;
    private final int mostAtOnce;
    private List<Decoder.Input> family = List.of(this);

    InMemoryInput(byte[] bytes) {
        this(bytes, Integer.MAX_VALUE);
    }

    InMemoryInput(byte[] bytes, int mostAtOnce) {
        this.bytes = bytes;
        this.mostAtOnce = mostAtOnce;
    }

    /** Inputs that were found together, as in a folder. */
    static List<Decoder.Input> familyOf(String... texts) {
        var family = new ArrayList<Decoder.Input>();
        for (String text : texts) {
            var member = new InMemoryInput(text.getBytes(UTF_8));
            member.family = family;
            family.add(member);
        }
        return family;
    }

    @Override
    public String name() {
        return "in";
    }

    @Override
    public InputStream open() {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, mostAtOnce));
            }

            @Override
            public synchronized int available() {
                return mostAtOnce < bytes.length ? 0 : super.available();
            }
        };
    }

    @Override
    public boolean isRepeatable() {
        return true;
    }

    @Override
    public List<Decoder.Input> family() {
        return family;
    }
}

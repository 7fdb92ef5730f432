package weir.formats.text;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.RunException;

/**
 * How an input's bytes are taken as text.
 *
 * @param encoding null if it is to be found
 * @param longestRecord in bytes of UTF-8
 */
public record TextOptions(@Nullable Charset encoding, int longestRecord) {
    public static final Parameter ENCODING = Parameter.optional(
            "encoding", Parameter.Kind.TEXT, "the character set, if it is not UTF-8, UTF-16 or Windows-1252");
    public static final Parameter MAX_RECORD_SIZE =
            Parameter.withDefault("max_record_size", Parameter.Kind.SIZE, "8 MB", "the size of the longest record");

    private static final int LONGEST_POSSIBLE = 512 << 20;
    private static final int SIGNATURE_LENGTH = 4;

    /** The first bytes of files that are often taken for text. */
    private static final Map<String, String> NOT_TEXT = Map.of(
            "504b0304", "a zip archive or a workbook",
            "d0cf11e0", "an Excel workbook",
            "25504446", "a PDF document",
            "28b52ffd", "compressed with Zstandard",
            "fd377a58", "compressed with xz");

    public static TextOptions of(Endpoint endpoint) {
        long longest = endpoint.settings().size(MAX_RECORD_SIZE);
        if (longest < 1 || longest > LONGEST_POSSIBLE) {
            throw endpoint.settings().wrong(MAX_RECORD_SIZE, "from 1 byte to 512 MB");
        }
        return new TextOptions(encoding(endpoint.options()), (int) longest);
    }

    private static @Nullable Charset encoding(Options options) {
        try {
            return options.has(ENCODING)
                    ? Charset.forName(options.text(ENCODING).strip().replace("latin-", "latin"))
                    : null;
        } catch (IllegalArgumentException unknown) {
            throw options.wrong(ENCODING, "a character set, such as 'UTF-8', 'UTF-16' or 'windows-1252'");
        }
    }

    public TextBuffer open(Decoder.Input input) throws IOException {
        var in = new PushbackInputStream(input.open(), SIGNATURE_LENGTH);
        try {
            String signature = signature(in);
            if (NOT_TEXT.containsKey(signature)) {
                throw new RunException(input.name() + ": is " + NOT_TEXT.get(signature)
                        + ", not text; save or unpack it as CSV or JSON");
            }
            Charset charset = encodingOf(signature);
            boolean direct = charset == null || charset.equals(StandardCharsets.UTF_8);
            var text = new TextBuffer(
                    input.name(),
                    direct ? in : new Transcoder(input.name(), in, requireNonNull(charset)),
                    new Alphabet(charset != null),
                    longestRecord);
            text.fill();
            return text;
        } catch (IOException | RuntimeException failure) {
            in.close();
            throw failure;
        }
    }

    private static String signature(PushbackInputStream in) throws IOException {
        byte[] first = in.readNBytes(SIGNATURE_LENGTH);
        in.unread(first);
        return HexFormat.of().formatHex(first);
    }

    /** A byte-order mark outranks the option. Without either, UTF-16 shows in the zero bytes of its first letters. */
    private @Nullable Charset encodingOf(String signature) {
        if (signature.equals("fffe0000") || signature.equals("0000feff")) {
            return Charset.forName("UTF-32");
        }
        if (signature.startsWith("fffe") || signature.startsWith("feff")) {
            return StandardCharsets.UTF_16;
        }
        if (signature.startsWith("efbbbf")) {
            return StandardCharsets.UTF_8;
        }
        if (encoding != null && !encoding.equals(StandardCharsets.UTF_16)) {
            return encoding;
        }
        if (signature.startsWith("00", 2) && signature.startsWith("00", 6)) {
            return StandardCharsets.UTF_16LE;
        }
        return signature.startsWith("00") && signature.startsWith("00", 4) ? StandardCharsets.UTF_16BE : encoding;
    }
}

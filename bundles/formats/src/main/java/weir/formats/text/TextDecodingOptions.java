package weir.formats.text;

import java.io.IOException;
import java.nio.charset.Charset;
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
public record TextDecodingOptions(@Nullable Charset encoding, int longestRecord) {
    public static final Parameter ENCODING = Parameter.optional(
            "encoding", Parameter.Kind.TEXT, "the character set, if it is not to be found from the text");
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

    public static TextDecodingOptions of(Endpoint endpoint) {
        long longest = endpoint.settings().size(MAX_RECORD_SIZE);
        if (longest < 1 || longest > LONGEST_POSSIBLE) {
            throw endpoint.settings().wrong(MAX_RECORD_SIZE, "from 1 byte to 512 MB");
        }
        return new TextDecodingOptions(encoding(endpoint.options()), (int) longest);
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
        var in = new PeekableInput(input.open());
        try {
            String signature = HexFormat.of().formatHex(in.peekLine(SIGNATURE_LENGTH));
            if (NOT_TEXT.containsKey(signature)) {
                throw new RunException(input.name() + ": is " + NOT_TEXT.get(signature)
                        + ", not text; save or unpack it as CSV or JSON");
            }
            var text = new TextBuffer(
                    input.name(),
                    encoding == null ? new EncodingDetectingInput(in) : Utf8Transcoder.of(in, encoding),
                    longestRecord,
                    !input.isRepeatable());
            text.fill();
            return text;
        } catch (IOException | RuntimeException failure) {
            in.close();
            throw failure;
        }
    }
}

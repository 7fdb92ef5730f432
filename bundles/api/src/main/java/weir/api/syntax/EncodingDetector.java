package weir.api.syntax;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import java.nio.charset.Charset;
import java.util.stream.Stream;

/** Finds the encoding of a text that does not state it. */
public final class EncodingDetector {
    /** ICU is this sure of a byte-order mark, and of bytes that are well-formed UTF-8. */
    private static final int SURE = 80;

    private EncodingDetector() {}

    /** A form of Unicode, or else Windows-1252. ICU's other answers rest on a language's letters, of which data has too few. */
    public static Charset of(byte[] sample) {
        return Charset.forName(Stream.of(new CharsetDetector().setText(sample).detectAll())
                .filter(match -> match.getName().startsWith("UTF-") && match.getConfidence() >= SURE)
                .map(CharsetMatch::getName)
                .findFirst()
                .orElse("windows-1252"));
    }
}

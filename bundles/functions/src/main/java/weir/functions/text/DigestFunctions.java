package weir.functions.text;

import static weir.api.data.Type.STRING;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.api.problem.RunException;
import weir.functions.kernel.StockScalarFunction;

/** Digests of BYTES, or of a text's UTF-8 bytes. */
public final class DigestFunctions {
    private DigestFunctions() {}

    public static List<StockScalarFunction> definitions() {
        return List.of(definition("md5", "MD5"), definition("sha256", "SHA-256"));
    }

    private static StockScalarFunction definition(String name, String algorithm) {
        return StockScalarFunction.of(
                name,
                "The " + algorithm + " digest of a text, in hexadecimal.",
                List.of(Signature.of(STRING, STRING), Signature.of(STRING, Type.BYTES)),
                site -> {
                    MessageDigest digest = digest(algorithm);
                    return site.byRow((row, results) -> results.addString(HexFormat.of()
                            .formatHex(digest.digest(
                                    row.type(0) == STRING
                                            ? row.getString(0).getBytes(StandardCharsets.UTF_8)
                                            : row.getBytes(0)))));
                });
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException disabled) {
            throw new RunException("this Java runtime does not offer " + algorithm + "; choose another digest");
        }
    }
}

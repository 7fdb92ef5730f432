package weir.shell.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import weir.api.problem.RunException;

/** The secret that opens the web console. It lies in a folder that only its owner can enter, and appears in no log. */
final class WebConsoleToken {
    private static final int BYTES = 24;

    private WebConsoleToken() {}

    /** Makes one unless there is one, and a page that leads a browser to the console with it. It gives the page. */
    static Path provide(Path file, String url) throws IOException {
        if (!Files.exists(file)) {
            var secret = new byte[BYTES];
            new SecureRandom().nextBytes(secret);
            Path draft = Files.writeString(
                    Files.createTempFile(file.toAbsolutePath().getParent(), "token", ""),
                    HexFormat.of().formatHex(secret) + "\n");
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        String token = Files.readString(file).strip();
        if (!token.matches("[\\w.~-]{16,}")) {
            throw new RunException(
                    file + " must hold at least 16 letters, digits or dashes; remove it to get a new token");
        }
        return Files.writeString(
                file.resolveSibling("console.html"),
                "<!doctype html><meta http-equiv=\"refresh\" content=\"0; url=" + url + "#token=" + token
                        + "\"><title>Weir</title>\n");
    }
}

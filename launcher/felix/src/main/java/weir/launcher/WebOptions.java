package weir.launcher;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PrivateKey;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** Where the server's console listens. Jetty would only log what is wrong with that, so it is tried here first. */
final class WebOptions {
    private static final int USUAL_PORT = 8470;
    private static final String PASSWORD = "WEIR_KEYSTORE_PASSWORD";
    private static final Pattern ADDRESS = Pattern.compile("(?:(\\[[^]]+]|[^:]+):)?(\\d{1,5})");

    @Option(
            names = "--web",
            paramLabel = "[HOST:]PORT|off",
            description = "Where the console listens. The default is 127.0.0.1:" + USUAL_PORT
                    + ", or any port if that is taken.")
    @Nullable
    String address;

    @Option(
            names = "--keystore",
            paramLabel = "FILE",
            description = "Serve it over TLS, with the key in this PKCS #12 file. Its password is in the variable "
                    + PASSWORD + ".")
    @Nullable
    Path keystore;

    /** @param properties those that make the framework's Jetty listen there */
    record JettyListener(String url, Map<String, String> properties) {}

    Optional<JettyListener> listener(StdoutAndStderr console) {
        if ("off".equals(address)) {
            return Optional.empty();
        }
        Matcher given = ADDRESS.matcher(Objects.requireNonNullElse(address, Integer.toString(USUAL_PORT)));
        if (!given.matches() || Integer.parseInt(given.group(2)) > 0xFFFF) {
            throw new ScriptException(Place.NOWHERE, "--web takes a port, HOST:PORT or off, not '" + address + "'");
        }
        String host = Objects.requireNonNullElse(given.group(1), "127.0.0.1");
        InetSocketAddress free = freePlace(host, Integer.parseInt(given.group(2)));
        Path keys = keystore;
        if (keys == null && !free.getAddress().isLoopbackAddress()) {
            console.tell(
                    "weir: other machines can reach the console, and its token travels in the clear; give --keystore for TLS");
        }
        var properties = new HashMap<>(Map.of(
                "org.apache.felix.http.host",
                free.getAddress().getHostAddress(),
                "org.apache.felix.http.enable",
                String.valueOf(keys == null),
                "org.osgi.service.http.port" + (keys == null ? "" : ".secure"),
                Integer.toString(free.getPort()),
                "org.apache.felix.http.log.level",
                "0",
                "org.apache.felix.http.jetty.sendServerHeader",
                "false",
                "org.eclipse.jetty.UriComplianceMode",
                "UNSAFE"));
        if (keys != null) {
            properties.putAll(tls(keys));
        }
        return Optional.of(new JettyListener(
                (keys == null ? "http://" : "https://") + (free.getAddress().isAnyLocalAddress() ? "localhost" : host)
                        + ":" + free.getPort() + "/",
                properties));
    }

    private InetSocketAddress freePlace(String host, int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getByName(host))) {
            return new InetSocketAddress(socket.getInetAddress(), socket.getLocalPort());
        } catch (IOException failure) {
            if (address == null && port != 0) {
                return freePlace(host, 0);
            }
            throw new RunException(
                    "the console cannot listen on " + host + ":" + port + " (" + failure.getMessage()
                            + "); name another place with --web, or give --web off",
                    failure);
        }
    }

    private static Map<String, String> tls(Path file) {
        String password = Objects.requireNonNullElse(System.getenv(PASSWORD), "");
        try {
            KeyStore keys = KeyStore.getInstance(file.toFile(), password.toCharArray());
            boolean hasKey = false;
            for (String alias : Collections.list(keys.aliases())) {
                hasKey |= keys.getKey(alias, password.toCharArray()) instanceof PrivateKey;
            }
            if (!hasKey) {
                throw new KeyStoreException("it holds no private key");
            }
        } catch (IOException | GeneralSecurityException | IllegalArgumentException failure) {
            throw new ScriptException(
                    Place.NOWHERE,
                    file + " cannot be the keystore (" + failure.getMessage()
                            + "); name a PKCS #12 file with a key and its certificate, and put its password in "
                            + PASSWORD);
        }
        return Map.of(
                "org.apache.felix.https.enable",
                "true",
                "org.apache.felix.https.keystore",
                file.toAbsolutePath().toString(),
                "org.apache.felix.https.keystore.password",
                password,
                "org.apache.felix.https.keystore.key.password",
                password);
    }
}

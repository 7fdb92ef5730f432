package weir.mqtt;

import static weir.mqtt.MqttTransport.CA_FILE;
import static weir.mqtt.MqttTransport.CERT_FILE;
import static weir.mqtt.MqttTransport.CLIENT_ID;
import static weir.mqtt.MqttTransport.KEY_FILE;
import static weir.mqtt.MqttTransport.PASSWORD;
import static weir.mqtt.MqttTransport.URL;
import static weir.mqtt.MqttTransport.USERNAME;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.io.Endpoint;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;

/** Where a broker is, and how to reach it. */
final class MqttBrokerAddress {
    private static final Pattern ADDRESS = Pattern.compile(
            "(?:(tcp|mqtt)|ssl|mqtts)://([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/?", Pattern.CASE_INSENSITIVE);
    private static final int PLAIN_PORT = 1883;
    private static final int SECURE_PORT = 8883;
    private static final int LAST_PORT = 65_535;
    private static final int PATIENCE_MILLIS = 10_000;

    private final Endpoint endpoint;
    private final boolean secure;
    private final String host;
    private final int port;

    MqttBrokerAddress(Endpoint endpoint) {
        this.endpoint = endpoint;
        Options options = endpoint.options();
        Matcher address = ADDRESS.matcher(options.text(URL).strip());
        if (!address.matches()) {
            throw wrongUrl(options);
        }
        secure = address.group(1) == null;
        host = address.group(2);
        port = address.group(3) != null ? Integer.parseInt(address.group(3)) : secure ? SECURE_PORT : PLAIN_PORT;
        if (port < 1 || port > LAST_PORT) {
            throw wrongUrl(options);
        }
        for (Parameter file : List.of(CA_FILE, CERT_FILE, KEY_FILE)) {
            if (options.has(file) && !secure) {
                throw new ScriptException(options.placeOf(file), file.name() + " needs a url that starts with ssl://");
            }
        }
        needs(options, CERT_FILE, KEY_FILE);
        needs(options, KEY_FILE, CERT_FILE);
        needs(options, PASSWORD, USERNAME);
        for (Parameter text : List.of(USERNAME, PASSWORD, CLIENT_ID)) {
            if (options.has(text)) {
                MqttTopicCharacterCheck.check(options, text);
            }
        }
        if (text(CLIENT_ID).filter(String::isEmpty).isPresent()) {
            throw options.wrong(CLIENT_ID, "a name");
        }
    }

    Optional<String> text(Parameter parameter) {
        return endpoint.options().find(parameter.name()).map(Options.Entry::value);
    }

    boolean isSecure() {
        return secure;
    }

    /** Opens a connection. An interrupt ends the wait for it. */
    PahoNetworkModule dial() throws IOException {
        TlsCertificates tls = secure ? new TlsCertificates(endpoint) : null;
        Socket socket = SocketChannel.open().socket();
        try {
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(host, port), PATIENCE_MILLIS);
            socket.setSoTimeout(PATIENCE_MILLIS);
            Socket spoken = tls == null ? socket : tls.secure(socket, host, port);
            socket.setSoTimeout(0);
            return new PahoNetworkModule(socket, spoken);
        } catch (IOException | RuntimeException failure) {
            socket.close();
            throw failure;
        }
    }

    @Override
    public String toString() {
        return "the broker at " + host + ":" + port;
    }

    /** It does not quote the URL, which may hold a password. */
    private static ScriptException wrongUrl(Options options) {
        return new ScriptException(
                options.placeOf(URL),
                "url must be tcp://host:port or ssl://host:port; username and password are options of their own");
    }

    private static void needs(Options options, Parameter given, Parameter needed) {
        if (options.has(given) && !options.has(needed)) {
            throw new ScriptException(options.placeOf(given), given.name() + " needs " + needed.name() + " too");
        }
    }
}

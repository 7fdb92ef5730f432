package weir.network.socket;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;

/** Where to listen, or to connect to. The name is not looked up until then. */
public record HostAndPort(String host, int port) {
    public static final Parameter HOST = Parameter.withDefault(
            "host",
            Parameter.Kind.TEXT,
            "127.0.0.1",
            "the name or the address; a stream listens on every interface with 0.0.0.0");
    public static final Parameter PORT = Parameter.optional("port", Parameter.Kind.INTEGER, "a number from 1 to 65535");

    public static HostAndPort of(Options options) {
        String host = options.text(HOST).strip();
        if (!host.matches("[\\p{L}\\p{N}._-]+|\\[?\\p{XDigit}*:\\p{XDigit}*:[\\w:.%]*]?")) {
            // It may be a URL with a password, so it is not quoted.
            throw new ScriptException(
                    options.placeOf(HOST), "host must be a name or an address alone; the port goes in port");
        }
        return new HostAndPort(host, NetworkOptionChecks.between(options, PORT, 1, 0xFFFF));
    }

    public InetSocketAddress resolve() throws UnknownHostException {
        try {
            return new InetSocketAddress(InetAddress.getByName(host), port);
        } catch (UnknownHostException unknown) {
            throw new UnknownHostException("the host is unknown");
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }
}

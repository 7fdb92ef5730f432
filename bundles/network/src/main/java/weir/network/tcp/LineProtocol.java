package weir.network.tcp;

import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.function.BooleanSupplier;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.problem.Warnings;
import weir.network.socket.Server;

/** Reads a connection as one text, with a header of its own if the format has one. */
record LineProtocol(String name, Warnings warnings) implements Server.Protocol {
    @Override
    public void serve(Socket socket, Mailbox mailbox, BooleanSupplier isCrowded) throws InterruptedException {
        String sender = socket.getInetAddress().getHostAddress();
        String origin = "the connection from " + sender;
        try {
            var lines = new SentLines(socket.getInputStream());
            if (lines.isHttp()) {
                warnings.warn(
                        "requests refused by " + name,
                        name + " refused " + origin + ", which speaks HTTP; transport = 'http' takes POSTs");
                Server.abandon(socket);
            } else if (!mailbox.deliver(lines, new Envelope(origin, 0, 1, Map.of(Server.SENDER, sender)))) {
                mailbox.interrupted(0, origin + " could not be read to its end");
                Server.abandon(socket);
            }
        } catch (IOException broken) {
            mailbox.interrupted(0, origin + " broke: " + broken.getMessage());
        }
    }
}

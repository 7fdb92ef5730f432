package weir.network.tcp;

import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.problem.Warnings;
import weir.network.socket.AcceptedConnection;
import weir.network.socket.SocketServer;

/** Reads a connection as one text, with a header of its own if the format has one. */
record TcpLineHandler(String name, Warnings warnings) implements SocketServer.Protocol {
    @Override
    public void serve(AcceptedConnection connection, Mailbox mailbox) throws InterruptedException {
        Socket socket = connection.socket();
        String sender = connection.sender();
        String origin = "the connection from " + sender;
        try {
            var lines = new TcpLineInputStream(connection.input());
            if (lines.isHttp()) {
                warnings.warn(
                        "requests refused by " + name,
                        name + " refused " + origin + ", which speaks HTTP; transport = 'http' takes POSTs");
                SocketServer.abandon(socket);
                return;
            }
            connection.takePlace();
            if (!mailbox.deliver(lines, new Envelope(origin, 0, 1, Map.of(SocketServer.SENDER, sender)))) {
                mailbox.interrupted(0, origin + " could not be read to its end");
                SocketServer.abandon(socket);
            }
        } catch (IOException broken) {
            mailbox.interrupted(0, origin + " broke: " + broken.getMessage());
        }
    }
}

package weir.mqtt;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PahoNetworkModuleTest {
    @Test
    void closingEndsAWriterThatNobodyElseWakes() throws Exception {
        try (var port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var socket = new Socket(port.getInetAddress(), port.getLocalPort());
                Socket broker = port.accept()) {
            var module = new PahoNetworkModule(socket, socket);
            var writer = new FutureTask<Void>(() -> {
                module.getOutputStream().write(new byte[1], 0, 1);
                new CountDownLatch(1).await();
                return null;
            });
            new Thread(writer).start();
            broker.getInputStream().skipNBytes(1);

            module.close();

            assertThatThrownBy(writer::get).hasCauseInstanceOf(InterruptedException.class);
        }
    }
}

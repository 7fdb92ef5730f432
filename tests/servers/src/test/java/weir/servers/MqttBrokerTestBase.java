package weir.servers;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a broker that is yet to be started, and a session. */
@Timeout(180)
abstract class MqttBrokerTestBase {
    @TempDir
    Path folder;

    @AutoClose
    MosquittoServer broker;

    @AutoClose
    WarningRecordingSession session;

    @BeforeEach
    void prepare() throws IOException {
        broker = new MosquittoServer(folder);
        session = new WarningRecordingSession(folder);
    }
}

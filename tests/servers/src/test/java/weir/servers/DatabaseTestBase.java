package weir.servers;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a running database with no tables, and a session. */
@Timeout(180)
abstract class DatabaseTestBase {
    @AutoClose
    static PostgresServer database;

    @TempDir
    Path folder;

    @AutoClose
    WarningRecordingSession recordingSession;

    @BeforeAll
    static void startTheDatabase() throws IOException, InterruptedException {
        database = new PostgresServer();
    }

    @BeforeEach
    void prepare() throws SQLException {
        database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
        recordingSession = new WarningRecordingSession(folder);
    }
}

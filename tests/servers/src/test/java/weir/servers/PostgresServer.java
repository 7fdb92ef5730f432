package weir.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import weir.kit.Tail;

/** A PostgreSQL on a free port of loopback, with a temporary folder, a password and TLS. */
final class PostgresServer implements AutoCloseable {
    static final String PASSWORD = "hush-4711";

    /** PostgreSQL refuses to run as root. */
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private static final String STAND_IN = "nobody";

    private final Path programs;
    private final Path folder;
    private final int port;

    PostgresServer() throws IOException, InterruptedException {
        programs = InstalledServerExecutables.find("initdb", installations())
                .toRealPath()
                .getParent();
        port = InstalledServerExecutables.freePort();
        folder = Files.createTempDirectory("weir-postgres-");
        Files.writeString(folder.resolve("password"), PASSWORD);
        InstalledServerExecutables.certify(folder, "server", "IP:127.0.0.1");
        if (ROOT) {
            UserPrincipal owner =
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(STAND_IN);
            for (Path file : files()) {
                Files.setOwner(file, owner);
            }
        }
        run(
                "initdb",
                "-D",
                "data",
                "-U",
                "weir",
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        Files.writeString(folder.resolve("data/postgresql.conf"), """
                listen_addresses = '127.0.0.1'
                port = %d
                unix_socket_directories = ''
                fsync = off
                ssl = on
                ssl_cert_file = '../server.crt'
                ssl_key_file = '../server.key'
                """.formatted(port), StandardOpenOption.APPEND);
        start();
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    Path certificate() {
        return folder.resolve("server.crt");
    }

    /** The options that lead to it. */
    String options() {
        return options("?sslmode=disable");
    }

    String options(String properties) {
        return "transport = 'jdbc', url = '" + url() + properties + "', user = 'weir', password = '" + PASSWORD + "'";
    }

    void start() throws IOException, InterruptedException {
        run("pg_ctl", "start", "-w", "-D", "data", "-l", "log");
    }

    /** Stops it as a crash would. */
    void stop() throws IOException, InterruptedException {
        run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate");
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url() + "?sslmode=disable", "weir", PASSWORD);
    }

    void execute(String commands) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(commands);
        }
    }

    /** Each row's values, separated by spaces, with times in UTC. */
    List<String> rows(String query) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET TIME ZONE 'UTC'");
            ResultSet result = statement.executeQuery(query);
            var rows = new ArrayList<String>();
            while (result.next()) {
                var row = new StringJoiner(" ");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException failure) {
            return List.of(String.valueOf(failure.getMessage()));
        }
    }

    void await(String query, String... expected) throws InterruptedException {
        try {
            Tail.await(query + " gave " + List.of(expected), () -> rows(query).equals(List.of(expected)));
        } catch (AssertionError never) {
            throw new AssertionError("it gives " + rows(query), never);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (Files.exists(folder.resolve("data/postmaster.pid"))) {
                stop();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        for (Path file : files()) {
            Files.delete(file);
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted(Comparator.reverseOrder()).toList();
        }
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<String>();
        if (ROOT) {
            command.addAll(List.of(
                    InstalledServerExecutables.find("runuser", List.of(Path.of("/usr/sbin")))
                            .toString(),
                    "-u",
                    STAND_IN,
                    "--"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        InstalledServerExecutables.run(folder, command);
    }

    private static List<Path> installations() throws IOException {
        Path versions = Path.of("/usr/lib/postgresql");
        if (!Files.isDirectory(versions)) {
            return List.of();
        }
        try (Stream<Path> all = Files.list(versions)) {
            return all.map(version -> version.resolve("bin"))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }
}

package weir.jdbc;

import static weir.jdbc.JdbcTransport.PASSWORD;
import static weir.jdbc.JdbcTransport.URL;
import static weir.jdbc.JdbcTransport.USER;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.api.io.Endpoint;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** Where a database is, and how to sign in. No message quotes its URL, which may hold a password. */
final class JdbcUrlAndCredentials {
    private static final String POSTGRESQL = "jdbc:postgresql:";
    private static final Pattern ANY_URL = Pattern.compile("jdbc:\\w+:.*");
    /** The driver would log any other, whole. */
    private static final Pattern POSTGRESQL_URL = Pattern.compile(POSTGRESQL + "(//[^/?@]*/)?[^/?]*(\\?.*)?");

    private static final double SECONDS_PER_HOUR = 3600;

    private final Endpoint endpoint;
    private final JdbcDrivers drivers;
    private final String url;

    JdbcUrlAndCredentials(Endpoint endpoint, JdbcDrivers drivers) {
        this.endpoint = endpoint;
        this.drivers = drivers;
        url = endpoint.options().text(URL).strip();
        if (!(isPostgreSql() ? POSTGRESQL_URL : ANY_URL).matcher(url).matches()) {
            throw new ScriptException(
                    endpoint.options().placeOf(URL),
                    "url must be such as jdbc:postgresql://host:5432/database; user and password are options of their own");
        }
    }

    /** A connection that commits only when told to. */
    Connection connect() throws SQLException {
        Driver driver = drivers.accepting(url)
                .orElseThrow(() -> new RunException(endpoint.name() + ": no driver takes this "
                        + url.substring(0, url.indexOf(':', "jdbc:".length()))
                        + " url; check it, or install a driver's bundle that offers a DataSourceFactory"));
        Connection connection = driver.connect(url, properties());
        try {
            if (isPostgreSql()) {
                setZone(connection);
            }
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    /** What the driver said, on one line, and without the URL. */
    String words(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .replace(url, "(the url)")
                .replaceFirst("^(ERROR|FATAL): ", "")
                .replaceAll("\\s*\\R\\s*", "; ")
                .replaceFirst("\\.$", "");
    }

    boolean isPostgreSql() {
        return url.startsWith(POSTGRESQL);
    }

    /** The URL's own properties win over these. */
    private Properties properties() {
        var properties = new Properties();
        Stream.of(USER, PASSWORD)
                .filter(endpoint.options()::has)
                .forEach(option ->
                        properties.setProperty(option.name(), endpoint.options().text(option)));
        if (isPostgreSql()) {
            properties.setProperty("ApplicationName", "weir");
            properties.setProperty("tcpKeepAlive", "true");
            // Lets a STRING into a column of uuid, json or an enum.
            properties.setProperty("stringtype", "unspecified");
        }
        return properties;
    }

    /** The driver starts a session in the machine's zone. A fixed offset goes as hours, since PostgreSQL reads +02:00 as west. */
    private void setZone(Connection connection) throws SQLException {
        ZoneId zone = endpoint.zone().normalized();
        try (PreparedStatement set = connection.prepareStatement("SELECT set_config('TimeZone', ?, false)")) {
            set.setString(
                    1,
                    zone instanceof ZoneOffset offset
                            ? String.valueOf(offset.getTotalSeconds() / SECONDS_PER_HOUR)
                            : zone.getId());
            set.execute();
        }
    }
}

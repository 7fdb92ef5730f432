package weir.jdbc;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import org.osgi.service.jdbc.DataSourceFactory;

/** The drivers that other bundles offer as services, and after them those on this bundle's class path. None is loaded before its first use. */
final class JdbcDrivers {
    private final List<DataSourceFactory> factories = new CopyOnWriteArrayList<>();
    private volatile boolean loadedOwn;

    void add(DataSourceFactory factory) {
        factories.add(factory);
    }

    void remove(DataSourceFactory factory) {
        factories.remove(factory);
    }

    Optional<Driver> accepting(String url) throws SQLException {
        for (DataSourceFactory factory : factories) {
            Optional<Driver> offered = driverOf(factory);
            if (offered.isPresent() && offered.get().acceptsURL(url)) {
                return offered;
            }
        }
        loadedOwn = true;
        for (Driver driver : ServiceLoader.load(Driver.class, JdbcDrivers.class.getClassLoader())) {
            if (driver.acceptsURL(url)) {
                return Optional.of(driver);
            }
        }
        return Optional.empty();
    }

    /** A driver registers itself with the JDK as it loads, which would keep this bundle's classes for good. */
    void release() throws SQLException {
        if (loadedOwn) {
            for (Driver driver : DriverManager.drivers().toList()) {
                if (Objects.equals(driver.getClass().getClassLoader(), JdbcDrivers.class.getClassLoader())) {
                    DriverManager.deregisterDriver(driver);
                }
            }
        }
    }

    private static Optional<Driver> driverOf(DataSourceFactory factory) {
        try {
            return Optional.of(factory.createDriver(null));
        } catch (SQLException offersOnlyDataSources) {
            return Optional.empty();
        }
    }
}

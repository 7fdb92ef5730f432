package weir.engine.planner.plugins;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;

/** Which optional bundle a name comes from. It serves error messages alone. */
final class OptionalBundleNameIndex {
    private OptionalBundleNameIndex() {}

    static Optional<String> providing(String what, String name) {
        var bundles = new Properties();
        try (InputStream list = OptionalBundleNameIndex.class.getResourceAsStream("stock-bundles.properties")) {
            bundles.load(list);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return Optional.ofNullable(
                bundles.getProperty((what + "." + name).toLowerCase(Locale.ROOT).replace(' ', '_')));
    }
}

package weir.scripts;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.Workbench;

/** The stock bundles, loaded once for all the tests. */
public final class StockWorkbench {
    public static final Workbench STOCK = Workbench.ofClassPath();
    /** The checkout's root. */
    public static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    private StockWorkbench() {}

    public static Script script(String text, Path folder) {
        return new Script("test.cql", text, folder);
    }

    public static Outcome run(String text, Path folder) {
        return STOCK.run(script(text, folder), Map.of());
    }

    public static void write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

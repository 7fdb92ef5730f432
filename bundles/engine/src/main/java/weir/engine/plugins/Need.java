package weir.engine.plugins;

import java.util.Locale;

/** A plug-in, by its name alone. */
public record Need(ExtensionPoint<?> point, String name) {
    public Need {
        name = name.toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "the " + point.word() + " " + name;
    }
}
